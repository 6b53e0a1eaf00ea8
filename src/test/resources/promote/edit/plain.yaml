files: &files
  app/all.yaml: |
    kind: CronJob
    metadata: {name: job}
    spec:
      jobTemplate: {spec: {template: {spec: {containers: [{name: c, image: "web:1"}]}}}}
    ---
    kind: Pod
    metadata: {name: web}
    spec:
      initContainers:
      - image: &image web:1 # c
      containers:
      - image: *image
      - image: web-worker:1
  app/sub/pod.json: '{"kind": "Pod", "spec": {"containers": [{"image": "web"}]}}'
  app/secret.yaml: "kind: Pod\nspec: {containers: [{image: 'web:1'}]}\nsops: {mac: x}\n"
  app/template.yaml: "{{ if .x }}\nimage: web:1\n"
  app/skipped.yaml: "# +argocd:skip-file-rendering\nkind: Pod\nspec: {containers: [{image: 'web:1'}]}\n"
pod: &pod "kind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: c\n    image: web:1\n"
cases:
- name: every container, and nothing in a subfolder
  files: *files
  application: {source: {repoURL: "https://git.test/c", path: app}}
  image: web:2
  diff: |
    app/all.yaml
    -  jobTemplate: {spec: {template: {spec: {containers: [{name: c, image: "web:1"}]}}}}
    +  jobTemplate: {spec: {template: {spec: {containers: [{name: c, image: "web:2"}]}}}}
    -  - image: &image web:1 # c
    +  - image: &image web:2 # c
- name: the directory options
  files: *files
  application: {source: {repoURL: "https://git.test/c", path: app, directory: {recurse: true, include: "*.{json,yaml}", exclude: all.yaml}}}
  image: web:2
  diff: |
    app/sub/pod.json
    -{"kind": "Pod", "spec": {"containers": [{"image": "web"}]}}
    +{"kind": "Pod", "spec": {"containers": [{"image": "web:2"}]}}
- {name: an unused image, files: *files, folder: app, image: "we:2", refused: [It uses web., It uses web-worker., app/secret.yaml is passed over]}
- name: Flux builds a kustomization in a subfolder
  files: &nested {app/a/pod.yaml: *pod, app/b/kustomization.yaml: "resources: [pod.yaml]\n", app/b/pod.yaml: *pod}
  flux: {path: ./app}
  image: web:v2
  diff: "app/a/pod.yaml\n-    image: web:1\n+    image: web:v2\napp/b/kustomization.yaml\n+images:\n+  - name: web\n+    newTag: v2\n"
- {name: a folder leaves such a kustomization alone, files: *nested, folder: app, image: "web:v2", diff: "app/a/pod.yaml\n-    image: web:1\n+    image: web:v2\n"}
- {name: Flux's images, files: {pod.yaml: *pod}, flux: {images: [{name: web, newTag: "7"}]}, image: "web:2", refused: ["spec.images[name=web] overrides"]}
- name: Flux's patch
  files: {pod.yaml: *pod}
  flux: {patches: [{patch: "{kind: Pod, metadata: {name: web}, spec: {containers: [{name: c, image: 'web:7'}]}}"}]}
  image: web:2
  refused: ["spec.patches[0].patch overrides"]
- {name: a variable, files: {pod.yaml: "kind: Pod\ncontainers:\n- image: web:${TAG}\n"}, image: "web:2", refused: ["pod.yaml:3", variable]}
- {name: an anchor that a label shares, files: {pod.yaml: "kind: Pod\nnote: &i web:1\ncontainers:\n- image: *i\n"}, image: "web:2", diff: "pod.yaml\n-- image: *i\n+- image: web:2\n"}
- {name: a folder of values, files: {values.yaml: "image: {repository: web, tag: v1}\n"}, image: "web:v2", diff: "values.yaml\n-image: {repository: web, tag: v1}\n+image: {repository: web, tag: v2}\n"}
