apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: NAME
  labels: {team: a}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - id: a
            ratio: 1.0
            nested: {enabled: false, none: []}
            empty: ""
    - clusters: {}
      selector: {matchLabels: {name: NAME}}
    - git:
        repoURL: http://127.0.0.1:1/repo.git
        revision: HEAD
        directories: [{path: apps/*}, {path: apps/old, exclude: true}]
        requeueAfterSeconds: 0
    - matrix:
        generators:
          - list: {elements: []}
          - merge:
              mergeKeys: [server]
              generators: [{clusters: {}}, {list: {elements: [{server: none, replicas: 0}]}}]
    - merge:
        mergeKeys: [id]
        generators: [{list: {elements: []}}, {list: {elements: []}}]
    - scmProvider:
        gitlab: {api: "http://127.0.0.1:1", group: shop, includeSharedProjects: false}
        filters: [{pathsExist: [kustomization.yaml]}]
    - pullRequest:
        gitea: {api: "http://127.0.0.1:1", owner: shop, repo: web, insecure: false}
        template: {metadata: {labels: {preview: "true"}}, spec: {project: default, destination: {}}}
    - clusterDecisionResource: {configMapRef: absent, name: absent}
    - plugin:
        configMapRef: {name: absent}
        input: {parameters: {flag: false, list: []}}
  strategy:
    type: RollingSync
    rollingSync: {steps: [{matchExpressions: [{key: env, operator: In, values: [dev]}], maxUpdate: 0}]}
  syncPolicy: {preserveResourcesOnDeletion: true}
  ignoreApplicationDifferences: [{jsonPointers: [/spec/syncPolicy]}]
  templatePatch: "{}"
  template:
    metadata: {name: "NAME-{{.id}}"}
    spec:
      project: default
      source: {repoURL: "http://127.0.0.1:1/repo.git", path: app}
      destination: {name: in-cluster, namespace: default}
