apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: platform-${CLUSTER}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - clusters:
              selector:
                matchLabels:
                  platform: ${CLUSTER}
          - list:
              elements:
                - component: web
  template:
    metadata:
      name: "{{.name}}-{{.component}}"
    spec:
      project: platform-${CLUSTER}
      source:
        repoURL: ${REPO_URL}
        targetRevision: main
        path: "{{.component}}"
        helm:
          valuesObject:
            greeting: Hello from {{.name}}
      destination:
        name: "{{.name}}"
        namespace: platform
      syncPolicy:
        automated:
          prune: true
        syncOptions:
          - CreateNamespace=true
