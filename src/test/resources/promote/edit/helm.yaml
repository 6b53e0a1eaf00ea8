chart: &chart
  chart/Chart.yaml: "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [{name: db, version: 1.0.0, alias: store}]}"
  chart/values.yaml: |
    image:
      registry: r.test
      repository: shop/web
      tag: v1
      digest: ""
    job: {image: "r.test/job:1", host: "job:80"}
    sidecars: [{name: proxy, image: {repository: envoy, tag: v1}}]
  chart/templates/pod.yaml: |
    kind: Pod
    apiVersion: v1
    metadata: {name: web}
    containers:
    {{- with .Values.image }}
    - image: {{ .registry }}/{{ .repository }}:{{ .tag }}{{ with .digest }}@{{ . }}{{ end }}
    {{- end }}
    - image: {{ .Values.job.image }}
  chart/charts/db/Chart.yaml: "{apiVersion: v2, name: db, version: 1.0.0}"
  chart/charts/db/values.yaml: "image: {repository: db, tag: v1}"
  chart/charts/db/templates/pod.yaml: |
    {kind: Pod, apiVersion: v1, metadata: {name: db}, image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"}
  chart/common.yaml: "replicas: 2\n"
  envs/prod.yaml: "replicas: 3\n"
source: &source {repoURL: "https://git.test/c", path: chart, helm: &helm {valueFiles: [common.yaml, ../envs/prod.yaml]}}
case: &case
  files: *chart
  application: {source: *source}
  image: r.test/shop/web:1.10
  with: [helm, template, /chart, -f, /chart/common.yaml, -f, /envs/prod.yaml]
added: &added "envs/prod.yaml\n+image:\n+  tag: \"1.10\"\n"
values: &values {repoURL: "https://git.test/c.git", ref: values}
remote: &remote {sources: [{repoURL: "https://charts.test", chart: web, helm: {valueFiles: [$values/envs/prod.yaml]}}, *values]}
release: &release
  base/kustomization.yaml: "resources: [release.yaml]\n"
  base/release.yaml: |
    kind: HelmRelease
    metadata: {name: web}
    spec:
      values:
        image: {repository: web, tag: v1}
  prod/kustomization.yaml: "namespace: shop\nresources: [../base]\npatches: [{path: patch.yaml}]\n"
  prod/patch.yaml: "kind: HelmRelease\nmetadata: {name: web}\nspec:\n  interval: 1m\n"
flux: &flux {files: *release, flux: {path: ./prod}, release: {metadata: {name: web, namespace: shop}, spec: {chart: {spec: {chart: ./chart}}}}, image: "web:v2"}
cases:
- {<<: *case, name: writes to the last values file, diff: *added, renders: ["r.test/shop/web:1.10", "r.test/job:1", "db:v1"]}
- <<: *case
  name: clears a digest that an earlier file sets
  files: {<<: *chart, chart/common.yaml: "image: {digest: 'OLD_DIGEST'}\n"}
  diff: "envs/prod.yaml\n+image:\n+  tag: \"1.10\"\n+  digest: \"\"\n"
  renders: ["r.test/shop/web:1.10", "r.test/job:1", "db:v1"]
- <<: *case
  name: clears a digest under another key, but not a commit's id
  files: {<<: *chart, envs/prod.yaml: "store:\n  image:\n    imageSha: abc123\n    sha: OLD_DIGEST\n    tag: v1\n"}
  image: db:v2
  diff: "envs/prod.yaml\n-    sha: OLD_DIGEST\n-    tag: v1\n+    sha: \"\"\n+    tag: v2\n"
- <<: *case
  name: sets a digest that is written without its algorithm
  files: {<<: *chart, envs/prod.yaml: "store:\n  image:\n    sha: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n"}
  image: db@DIGEST
  diff: "envs/prod.yaml\n-    sha: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n+    sha: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n"
- {<<: *case, name: sets a digest, image: "r.test/shop/web@DIGEST", diff: "envs/prod.yaml\n+image:\n+  digest: DIGEST\n", renders: ["r.test/shop/web:v1@DIGEST", "r.test/job:1", "db:v1"]}
- {<<: *case, name: one string, image: "r.test/job:2", diff: "envs/prod.yaml\n+job:\n+  image: r.test/job:2\n", renders: ["r.test/shop/web:v1", "r.test/job:2", "db:v1"]}
- {<<: *case, name: a dependency's image, image: "db:v2@DIGEST", diff: "envs/prod.yaml\n+store:\n+  image:\n+    tag: v2@DIGEST\n", renders: ["r.test/shop/web:v1", "r.test/job:1", "db:v2@DIGEST"]}
- {<<: *case, name: a digest without a key for it, image: "db@DIGEST", refused: [no store.image.digest]}
- {<<: *case, name: a host and port is no image, image: "job:2", refused: [does not use the image job, It uses r.test/shop/web]}
- {<<: *case, name: a list of another file, image: "envoy:2", refused: [Copy the list sidecars]}
- name: a chart without values files
  files: *chart
  folder: chart
  image: r.test/shop/web:0123
  diff: "chart/values.yaml\n-  tag: v1\n+  tag: \"0123\"\n"
  with: [helm, template, /chart]
  renders: ["r.test/shop/web:0123", "r.test/job:1", "db:v1"]
- {<<: *case, name: a glob, application: {source: {<<: *source, helm: {valueFiles: [/envs/*.yaml]}}}, diff: *added}
- {<<: *case, name: a missing last file, application: {source: {<<: *source, helm: {valueFiles: [common.yaml, $ARGOCD_APP_NAME.yaml]}}}, refused: [chart/web.yaml, does not exist]}
- {<<: *case, name: an encrypted last file, files: {<<: *chart, envs/prod.yaml: "sops: {mac: x}\n"}, refused: [envs/prod.yaml, SOPS]}
- {<<: *case, name: a parameter, application: {source: {<<: *source, helm: {<<: *helm, parameters: [{name: image.tag, value: v7}]}}}, refused: ["parameters[name=image.tag].value overrides"]}
- {<<: *case, name: another parameter, application: {source: {<<: *source, helm: {<<: *helm, parameters: [{name: image.pullPolicy, value: Always}]}}}, diff: *added}
- {<<: *case, name: inline values, application: {source: {<<: *source, helm: {<<: *helm, values: "image: {tag: v7}"}}}, refused: [spec.source.helm.values overrides]}
- {<<: *case, name: a values object, application: {source: {<<: *source, helm: {<<: *helm, valuesObject: {image: {digest: OLD_DIGEST}}}}}, refused: [valuesObject.image.digest overrides]}
- {<<: *case, name: an override file, files: {<<: *chart, chart/.argocd-source.yaml: "helm:\n  parameters: [{name: image.tag, value: v7}]\n"}, refused: ["chart/.argocd-source.yaml:2 overrides"]}
- {<<: *case, name: a later values file, set: "common.yaml:replicas", to: "5", image: null, refused: ["envs/prod.yaml:1 overrides"]}
- name: a remote chart with values in Git
  files: {envs/prod.yaml: "image:\n  repository: web\n"}
  application: *remote
  image: web:v2
  diff: "envs/prod.yaml\n+  tag: v2\n"
- {name: a remote chart's unknown defaults, files: {envs/prod.yaml: "image: {tag: v1}\n"}, application: *remote, image: "web:v2", refused: [default values are unknown, "`set`"]}
- {name: a remote chart alone, files: *chart, application: {source: {repoURL: "https://charts.test", chart: web}}, image: "web:v2", refused: [no values file from Git]}
- <<: *case
  name: a chart in another repository
  files: {envs/prod.yaml: "replicas: 3\n"}
  otherFiles: *chart
  application: {sources: [{repoURL: "https://git.test/charts", path: chart, helm: {valueFiles: [$values/envs/prod.yaml]}}, *values]}
  diff: *added
- {<<: *flux, name: a HelmRelease's own patch, diff: "prod/patch.yaml\n+  values:\n+    image:\n+      tag: v2\n"}
- {<<: *flux, name: a HelmRelease that is only in a base, files: {<<: *release, prod/kustomization.yaml: "resources: [../base]\n"}, refused: ["base/release.yaml:1", may share it]}
- <<: *flux
  name: a HelmRelease with its chart in the repository
  files: {<<: *chart, prod/release.yaml: "kind: HelmRelease\nmetadata: {name: web}\n"}
  localChart: true
  image: db:v2
  diff: "prod/release.yaml\n+spec:\n+  values:\n+    store:\n+      image:\n+        tag: v2\n"
- <<: *flux
  name: a patch of the Flux Kustomization
  flux: {path: ./prod, patches: [{target: {kind: HelmRelease}, patch: "[{op: add, path: /spec/values/image/tag, value: v7}]"}]}
  refused: ["spec.patches[0].patch overrides"]
- <<: *flux
  name: valuesFrom with a targetPath
  files: {<<: *release, prod/patch.yaml: "kind: HelmRelease\nmetadata: {name: web}\nspec:\n  valuesFrom: [{name: tags, targetPath: image.tag}]\n"}
  refused: ["prod/patch.yaml:4 overrides"]
- <<: *flux
  name: a post renderer
  files: {<<: *release, prod/patch.yaml: "kind: HelmRelease\nmetadata: {name: web}\nspec:\n  postRenderers: [{kustomize: {images: [{name: web, newTag: v7}]}}]\n"}
  refused: ["prod/patch.yaml:4 overrides"]
- {<<: *flux, name: a HelmRelease that is not in Git, release: {metadata: {name: api}}, refused: [declares HelmRelease/api]}
- <<: *flux
  name: a patch that replaces all of the values
  flux: {path: ./prod, patches: [{target: {kind: HelmRelease}, patch: "[{op: replace, path: /spec/values, value: {a: 1}}]"}]}
  refused: ["spec.patches[0].patch overrides"]
- <<: *flux
  name: a kustomization's images that reach into the values
  files: {<<: *release, prod/kustomization.yaml: "resources: [../base]\npatches: [{path: patch.yaml}]\nconfigurations: [c.yaml]\nimages: [{name: web, newTag: v7}]\n"}
  refused: ["prod/kustomization.yaml:4 overrides"]
- <<: *case
  name: a last file that may be missing
  application: {source: {<<: *source, helm: {valueFiles: [../envs/prod.yaml, optional.yaml], ignoreMissingValueFiles: true}}}
  diff: *added
