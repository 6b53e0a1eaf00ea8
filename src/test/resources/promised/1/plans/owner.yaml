# A team's project, applications and set under one owner, with pruning.
- commit:
    app/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
  manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata:
      name: promised-team
      labels: {team: shop}
    spec:
      description: The shop
      sourceRepos: ["git://127.0.0.1:14418/*", "https://charts.example.com"]
      destinations:
        - {server: "https://kubernetes.default.svc", namespace: "promised-*"}
      clusterResourceWhitelist: [{group: "", kind: Namespace}]
      namespaceResourceBlacklist: [{group: "", kind: ResourceQuota}]
      orphanedResources: {warn: false}
      roles:
        - name: ci
          description: Deploys
          groups: [shop-admins]
          policies:
            - p,proj:promised-team:ci,applications,sync,promised-team/*,allow
            - p, proj:promised-team:ci, applications, get, promised-team/*, allow
      syncWindows:
        - {kind: deny, schedule: "0 22 * * 5", duration: 48h, applications: ["*-frozen"], manualSync: true}
    ---
    apiVersion: v1
    kind: List
    items:
      - apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: promised-cart}
        spec: &spec
          project: promised-team
          destination: {server: "https://kubernetes.default.svc", namespace: promised-owner}
          source: {repoURL: "git://127.0.0.1:14418/promised-owner", path: app}
      - apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: promised-search}
        spec:
          <<: *spec
          revisionHistoryLimit: 0
  run: apply -f in.yaml --owner promised --prune
  digest: 09d13300b32a5b70d8d0-398e07437efc2575f631
- manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: promised-team}
    spec:
      description: The shop and its regions
      sourceRepos: ["git://127.0.0.1:14418/*"]
      destinations:
        - {server: "https://kubernetes.default.svc", namespace: "promised-*"}
      roles:
        - name: ci
          policies: ["p, proj:promised-team:ci, applications, *, promised-team/*, allow"]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: promised-cart}
    spec:
      project: promised-team
      destination: {server: "https://kubernetes.default.svc", namespace: promised-owner}
      source: {repoURL: "git://127.0.0.1:14418/promised-owner", path: app}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: promised-regions}
    spec:
      goTemplate: true
      goTemplateOptions: [missingkey=error]
      generators:
        - list:
            elements: [{region: eu, weight: "3"}, {region: "${REGION}", weight: "1"}]
      syncPolicy: {preserveResourcesOnDeletion: true}
      template:
        metadata:
          name: "promised-{{.region}}"
          labels: {weight: "{{.weight}}"}
        spec:
          project: promised-team
          destination: {server: "https://kubernetes.default.svc", namespace: "promised-{{.region}}"}
          source: {repoURL: "git://127.0.0.1:14418/promised-owner", path: app, targetRevision: "${REVISION}"}
  run: apply -f in.yaml --owner promised --prune --var REGION=us --var REVISION=main
  digest: df41dc7ade54a355fe4e-15526adbd62a41d7ca26
- awaits: promised-us
  run: apply -f in.yaml --owner promised --prune --var REGION=asia --var REVISION=HEAD
  digest: 21b83bae05c52e1b4698-7e6292160de07f462c78
- awaits: promised-asia
  awaitsDeletion: promised-us
  run: apply -f in.yaml --owner promised --prune --var REGION=asia --var REVISION=HEAD
  digest: 21b83bae05c52e1b4698-4f53cda18c2baa0c0354
- run: destroy -f in.yaml --owner promised --var REGION=asia --var REVISION=HEAD
  digest: e060b44935c0aab872a6-ca105e8fa55eb600599b
