files: &files
  base/kustomization.yaml: "resources: [pod.yaml]\nconfigMapGenerator: [{name: c, files: [key=app.conf]}]\n"
  base/pod.yaml: "kind: Pod"
  base/app.conf: x
  base/unused.yaml: "kind: Pod"
  prod/kustomization.yaml: "resources: [../base]\npatches: [{path: patch.yaml}]\n"
  prod/patch.yaml: "kind: Pod"
  chart/Chart.yaml: "dependencies: [{name: lib, repository: 'file://../lib'}]"
  chart/values.yaml: "a: 1"
  chart/values-prod.yaml: "a: 1"
  chart/values-test.yaml: "a: 1"
  lib/Chart.yaml: "name: lib"
cases:
- name: an overlay
  files: *files
  flux: {path: ./prod}
  identity: prod
  reads: [base/kustomization.yaml, base/pod.yaml, base/app.conf, prod/kustomization.yaml, prod/patch.yaml]
- name: a chart
  files: *files
  application: {source: {repoURL: "https://git.test/c", path: chart, helm: {valueFiles: [values-prod.yaml]}}}
  identity: chart (chart/values-prod.yaml)
  reads: [chart/Chart.yaml, chart/values.yaml, chart/values-prod.yaml, lib/Chart.yaml]
- name: each of several sources
  files: *files
  application:
    sources:
    - {repoURL: "https://charts.test", chart: web, helm: {valueFiles: [$v/chart/values-test.yaml]}}
    - {repoURL: "https://git.test/c", ref: v, path: base, directory: {include: pod.yaml}}
  reads: [chart/values-test.yaml, base/pod.yaml]
- {name: a remote chart, files: *files, application: {source: {repoURL: "https://charts.test", chart: web}}, reads: []}
