# One application for each folder of config/. The Jenkinsfile never writes them.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: web
spec:
  generators:
    - list:
        elements:
          - environment: staging
          - environment: prod
  template:
    metadata:
      name: web-{{environment}}
    spec:
      project: default
      source:
        repoURL: ${CONFIG_URL}
        targetRevision: main
        path: '{{environment}}'
      destination:
        name: in-cluster
        namespace: web-{{environment}}
      syncPolicy:
        automated: {}
        syncOptions:
          - CreateNamespace=true
