# Objects that are there already: some made with kubectl, and one with the record that this release writes.
- commit:
    app/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
  kubectl: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: promised-theirs, labels: {theirs: kept}}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: promised-recorded
      labels: {ours: dropped, theirs: kept}
      annotations:
        gitops-apply.jenkins.io/record: '{"formatVersion":1,"owner":"promised-platform","labels":["ours"],"secrets":["/spec/source/plugin/env[name=DATABASE]/value"]}'
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: promised-existing}
      source:
        repoURL: git://127.0.0.1:14418/promised-existing
        path: app
        plugin:
          name: none
          env: [{name: DATABASE, value: an-earlier-secret}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: promised-theirs}
    spec:
      project: default
      info: [{name: Made by, value: kubectl}]
      destination: {server: "https://kubernetes.default.svc", namespace: promised-existing}
      source: {repoURL: "git://127.0.0.1:14418/promised-existing", path: app, targetRevision: main}
  awaits: promised-theirs
  manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: promised-theirs, labels: {ours: added}}
    spec:
      description: Now in Git
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
  run: apply -f in.yaml
  digest: c1c6714c2f164a562f9e-86c7d7239de3c1fcef49
- manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: promised-theirs}
    spec:
      project: promised-theirs
      destination: {server: "https://kubernetes.default.svc", namespace: promised-existing}
      source: {repoURL: "git://127.0.0.1:14418/promised-existing", path: app, targetRevision: 1.10}
  run: apply -f in.yaml --adopt --no-validate
  digest: de2374693b03170154a7-69b5bd71807371d0294a
- manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: promised-recorded}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: promised-existing}
      source:
        repoURL: git://127.0.0.1:14418/promised-existing
        path: app
        plugin:
          name: none
          env: [{name: DATABASE, value: "${DATABASE}"}, {name: STAGE, value: $ARGOCD_APP_NAME}]
  run: apply -f in.yaml --owner promised-platform --secret-var DATABASE --no-validate
  digest: bf72554b59f202d75a83-4b69cdee30e72dbd601b
