release: &release |
  kind: HelmRelease
  metadata: {name: web}
  spec:
    chart:
      spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository}}
chart: &chart "dependencies:\n- name: web\n  version: 1.0.0\n  repository: https://charts.test\n- {name: lib, repository: 'file://../lib'}\n"
applications: &applications
  apps.yaml: |
    kind: Application
    metadata: {name: web}
    spec:
      sources:
      - {repoURL: "https://git.test/c", ref: values, targetRevision: main}
      - {repoURL: "https://charts.test", chart: web, targetRevision: 1.0.0}
    ---
    kind: Application
    metadata: {name: db}
    spec:
      source: {repoURL: "oci://charts.test/db", targetRevision: 1.0.0}
cases:
- name: a HelmRelease
  files: {r.yaml: *release}
  flux: {}
  release: {metadata: {name: web}}
  chartVersion: "1.10"
  diff: |
    r.yaml
    -    spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository}}
    +    spec: {chart: web, version: "1.10", sourceRef: {kind: HelmRepository}}
- name: a HelmRelease's JSON patch
  files:
    base/r.yaml: *release
    prod/kustomization.yaml: "resources: [../base/r.yaml]\npatches: [{path: p.yaml, target: {kind: HelmRelease}}]\n"
    prod/p.yaml: "- op: replace\n  path: /spec/chart/spec/version\n  value: 1.1.0\n"
  folder: prod
  chartVersion: 2.0.0
  diff: "prod/p.yaml\n-  value: 1.1.0\n+  value: 2.0.0\n"
- name: a HelmRelease that Flux patches
  files: {r.yaml: *release}
  flux: {patches: [{patch: "{kind: HelmRelease, metadata: {name: web}, spec: {chart: {spec: {version: 1.1.0}}}}"}]}
  chartVersion: 2.0.0
  refused: ["spec.patches[0].patch overrides"]
- {name: a chart from Git, files: {r.yaml: "{kind: HelmRelease, spec: {chart: {spec: {sourceRef: {kind: GitRepository}}}}}"}, chartVersion: 2.0.0, refused: [pins no version]}
- {name: a dependency, files: {Chart.yaml: *chart}, chartVersion: 2.0.0, diff: "Chart.yaml\n-  version: 1.0.0\n+  version: 2.0.0\n"}
- {name: a dependency whose archive is in Git, files: {Chart.yaml: *chart, charts/web-1.0.0.tgz: x}, chartVersion: 2.0.0, refused: [charts/web-1.0.0.tgz]}
- {name: a stale lock file, files: {Chart.yaml: *chart, Chart.lock: "digest: OLD_DIGEST\n"}, chartVersion: 2.0.0, refused: ["Chart.lock:1"]}
- name: helmCharts
  files: {kustomization.yaml: "helmCharts:\n- name: web\n  repo: https://charts.test\n"}
  chartVersion: 2.0.0
  diff: "kustomization.yaml\n+  version: 2.0.0\n"
- {name: two charts, files: *applications, chartVersion: 2.0.0, refused: [ambiguous, "web (apps.yaml:6)", "db (apps.yaml:11)"]}
- name: an Application in Git
  files: *applications
  declaring: {metadata: {name: web, namespace: argocd}}
  chartVersion: 2.0.0
  diff: |
    apps.yaml
    -  - {repoURL: "https://charts.test", chart: web, targetRevision: 1.0.0}
    +  - {repoURL: "https://charts.test", chart: web, targetRevision: 2.0.0}
- name: the application's own chart
  files: {v.yaml: "a: 1\n"}
  application: {sources: [{repoURL: "https://charts.test", chart: web, targetRevision: 1.0.0, helm: {valueFiles: [$v/v.yaml]}}, {repoURL: "https://git.test/c", ref: v}]}
  chartVersion: 2.0.0
  refused: ["spec.sources[0].targetRevision", parent application]
- {name: a blank version, files: {Chart.yaml: *chart}, chartVersion: "", refused: [is not a version]}
