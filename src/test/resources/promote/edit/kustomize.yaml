base: &base
  base/kustomization.yaml: "resources: [pod.yaml]\n"
  base/pod.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      initContainers: [{name: init, image: "r.test:5000/web:1"}]
      containers:
      - {name: web, image: "r.test:5000/web:1@OLD_DIGEST"}
      - {name: worker, image: "r.test:5000/web-worker:1"}
      - {name: proxy, image: "nginx:1"}
case: &case {folder: prod, image: "r.test:5000/web:1.10", with: [kustomize, build, /prod]}
web: &web ["r.test:5000/web:1.10", "r.test:5000/web:1.10", "r.test:5000/web-worker:1", "nginx:1"]
cases:
- <<: *case
  name: adds an entry, and leaves the base alone
  files: &overlay {<<: *base, prod/kustomization.yaml: "resources:\n- ../base\n"}
  diff: "prod/kustomization.yaml\n+images:\n+- name: r.test:5000/web\n+  newTag: \"1.10\"\n"
  renders: *web
- <<: *case
  name: a tag clears a digest
  files: &pinned {<<: *base, prod/kustomization.yaml: "resources: [../base]\nimages:\n  - digest: OLD_DIGEST\n    name: r.test:5000/web\n    newTag: '1' # c\n"}
  diff: "prod/kustomization.yaml\n-  - digest: OLD_DIGEST\n-    name: r.test:5000/web\n-    newTag: '1' # c\n+  - name: r.test:5000/web\n+    newTag: '1.10' # c\n"
  renders: *web
- <<: *case
  name: a digest clears a tag
  files: *pinned
  image: r.test:5000/web@DIGEST
  diff: "prod/kustomization.yaml\n-  - digest: OLD_DIGEST\n+  - digest: DIGEST\n-    newTag: '1' # c\n"
  renders: ["r.test:5000/web@DIGEST", "r.test:5000/web@DIGEST", "r.test:5000/web-worker:1", "nginx:1"]
- <<: *case
  name: finds an entry by its new name
  files: &renamed {<<: *base, prod/kustomization.yaml: "resources: [../base]\nimages: [{name: nginx, newName: mirror.test/nginx}]\n"}
  image: mirror.test/nginx:2@DIGEST
  diff: "prod/kustomization.yaml\n-images: [{name: nginx, newName: mirror.test/nginx}]\n+images: [{name: nginx, newName: mirror.test/nginx, newTag: \"2\", digest: \"DIGEST\"}]\n"
  renders: ["r.test:5000/web:1", "r.test:5000/web:1@OLD_DIGEST", "r.test:5000/web-worker:1", "mirror.test/nginx:2@DIGEST"]
- <<: *case
  name: finds an entry by its name, in Docker Hub's long form too
  files: *renamed
  image: docker.io/library/nginx:v2
  diff: "prod/kustomization.yaml\n-images: [{name: nginx, newName: mirror.test/nginx}]\n+images: [{name: nginx, newName: mirror.test/nginx, newTag: v2}]\n"
  renders: ["r.test:5000/web:1", "r.test:5000/web:1@OLD_DIGEST", "r.test:5000/web-worker:1", "mirror.test/nginx:v2"]
- <<: *case
  name: sees what a component has renamed
  files:
    <<: *base
    mirror/kustomization.yaml: "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nimages: [{name: nginx, newName: mirror.test/nginx}]\n"
    prod/kustomization.yaml: "resources: [../base]\ncomponents: [../mirror]\nimages:\n"
  image: mirror.test/nginx:v2
  diff: "prod/kustomization.yaml\n+  - name: mirror.test/nginx\n+    newTag: v2\n"
  renders: ["r.test:5000/web:1", "r.test:5000/web:1@OLD_DIGEST", "r.test:5000/web-worker:1", "mirror.test/nginx:v2"]
- <<: *case
  name: leaves an entry for several images alone
  files: {<<: *base, prod/kustomization.yaml: "resources: [../base]\nimages:\n- name: r.test:5000/.*\n  newTag: '1'\n"}
  diff: "prod/kustomization.yaml\n+- name: r.test:5000/web\n+  newTag: '1.10'\n"
  renders: *web
- <<: *case
  name: sees an image that a patch brings
  files: &patched
    <<: *base
    prod/kustomization.yaml: |
      resources: [../base]
      patches:
      - target: {kind: Pod}
        patch: '[{"op": "replace", "path": "/spec/containers/2/image", "value": "envoy:1"}]'
  image: envoy:v2
  diff: "prod/kustomization.yaml\n+images:\n+- name: envoy\n+  newTag: v2\n"
  renders: ["r.test:5000/web:1", "r.test:5000/web:1@OLD_DIGEST", "r.test:5000/web-worker:1", "envoy:v2"]
- {<<: *case, name: an image that a patch has replaced, files: *patched, image: "nginx:2", refused: [does not use the image nginx, It uses envoy]}
- <<: *case
  name: an entry that no object uses
  files: {<<: *base, prod/kustomization.yaml: "resources: [../base]\nimages: [{name: old, newTag: v1}]\n"}
  image: old:v2
  refused: [prod does not use the image old., "It uses r.test:5000/web-worker"]
- <<: *case
  name: trusts an entry where a base is remote
  files: &remote {prod/kustomization.yaml: "resources: ['https://git.test/base']\nimages: [{name: web, newTag: v1}]\n"}
  image: web:v2
  diff: "prod/kustomization.yaml\n-images: [{name: web, newTag: v1}]\n+images: [{name: web, newTag: v2}]\n"
- {<<: *case, name: a remote base without an entry, files: *remote, image: "api:v2", refused: [as far as its files show, "prod/kustomization.yaml:1"]}
- <<: *case
  name: an image in an inflated chart's values
  files: {prod/kustomization.yaml: "helmCharts:\n- name: c\n  valuesInline: {image: {repository: web}}\n"}
  image: web:v2
  diff: "prod/kustomization.yaml\n+images:\n+- name: web\n+  newTag: v2\n"
- {<<: *case, name: a cycle, files: {prod/kustomization.yaml: "resources: [.]\n"}, refused: [includes itself]}
- <<: *case
  name: the Application's images
  files: *overlay
  application: {source: {repoURL: "https://git.test/c", path: prod, kustomize: {images: ["r.test:5000/web:7"]}}}
  refused: ["the Application's spec.source.kustomize.images[0] overrides"]
- <<: *case
  name: an Application's image that renames
  files: *overlay
  application: {source: {repoURL: "https://git.test/c", path: prod, kustomize: {images: ["nginx=m.test/nginx:7"]}}}
  image: m.test/nginx:8
  refused: ["kustomize.images[0] overrides"]
- <<: *case
  name: the application's override file
  files: {<<: *overlay, prod/.argocd-source-web.yaml: "kustomize:\n  images:\n  - r.test:5000/web:7\n"}
  application: &dry {sourceHydrator: {drySource: {repoURL: "https://git.test/c", path: prod}}}
  refused: ["prod/.argocd-source-web.yaml:3 overrides"]
- <<: *case
  name: another application's override file
  files: {<<: *overlay, prod/.argocd-source-api.yaml: "kustomize: {images: ['r.test:5000/web:7']}\n"}
  application: *dry
  diff: "prod/kustomization.yaml\n+images:\n+- name: r.test:5000/web\n+  newTag: \"1.10\"\n"
- {<<: *case, name: the Flux Kustomization's images, files: *overlay, flux: {path: ./prod, images: [{name: "r.test:5000/web", newTag: "7"}]}, refused: [Flux Kustomization's spec.images]}
- <<: *case
  name: a setter comment
  files: {<<: *base, prod/kustomization.yaml: "resources: [../base]\nimages:\n- name: nginx\n  newTag: v1 # {\"$imagepolicy\": \"flux:nginx:tag\"}\n"}
  image: nginx:v2
  refused: ["prod/kustomization.yaml:4", image automation]
- <<: *case
  name: a replacement
  files:
    <<: *base
    prod/kustomization.yaml: |
      resources: [../base]
      replacements:
      - source: {kind: ConfigMap, fieldPath: data.proxy}
        targets: [{select: {kind: Pod}, fieldPaths: ["spec.containers.[name=proxy].image"]}]
  image: nginx:v2
  refused: ["prod/kustomization.yaml:4 overrides"]
- <<: *case
  name: several sources
  files: *overlay
  application: &several {sources: [{repoURL: "https://git.test/c", path: base}, {repoURL: "https://git.test/c", path: prod, name: main}]}
  refused: [Several sources, sourceName]
- <<: *case
  name: a source by name
  files: *overlay
  application: *several
  sourceName: main
  diff: "prod/kustomization.yaml\n+images:\n+- name: r.test:5000/web\n+  newTag: \"1.10\"\n"
- <<: *case
  name: a transformer
  files: {<<: *base, prod/kustomization.yaml: "resources: [../base]\ntransformers: [t.yaml]\n", prod/t.yaml: "kind: ImageTagTransformer\nimageTag: {name: nginx, newTag: v7}\n"}
  image: nginx:v2
  refused: ["prod/t.yaml:2 overrides"]
