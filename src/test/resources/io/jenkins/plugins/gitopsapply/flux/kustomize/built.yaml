# JSON operations
patches:
  - target: {kind: Deployment, name: source-.*}
    patch: |
      - {op: test, path: /spec/replicas, value: 1}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --last}
      - {op: add, path: /spec/template/spec/containers/0/args/0, value: --first}
      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: --changed}
      - {op: add, path: /metadata/labels/example.com~1team, value: ops}
      - {op: remove, path: /spec/template/spec/securityContext/fsGroup}
      - {op: copy, from: /metadata/name, path: /spec/template/spec/serviceAccountName}
      - {op: move, from: /spec/replicas, path: /spec/minReadySeconds}
---
# replacing a key that is not there
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "replace", "path": "/spec/replicas", "value": 3}]'
---
# lists that merge by a key, and lists that are replaced
patches:
  - target: {kind: Deployment}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: all}
      spec:
        template:
          spec:
            containers:
              - {name: sidecar, image: proxy}
              - name: manager
                args: [--only]
                env: [{name: NEW, value: x}, {name: TWO, value: '2', valueFrom: null}]
                ports: [{containerPort: 6060, name: profile, protocol: TCP}]
                resources: {limits: {memory: 2Gi}}
                volumeMounts: [{mountPath: /tmp, readOnly: true}, {mountPath: /ca, name: ca}]
            tolerations: [{key: new, operator: Exists}]
            volumes: [{name: ca, configMap: {name: ca}}]
---
# directives
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: source-controller, namespace: flux-system}
      spec:
        template:
          spec:
            securityContext: {$patch: delete}
            containers:
              - name: manager
                env: [{name: ONE, $patch: delete}]
                resources: {$patch: replace, requests: {cpu: 1}}
            volumes: [{$patch: replace}, {name: only, emptyDir: {medium: Memory}}]
---
# deleting objects
patches:
  - target: {kind: Service}
    patch: '{$patch: delete, apiVersion: v1, kind: Service, metadata: {name: any}}'
---
# other kinds' lists
patches:
  - patch: |
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: flux-system, namespace: flux-system}
      spec: {ref: {branch: null, semver: 1.x}, include: [{repository: {name: two}}]}
  - target: {kind: ServiceAccount}
    patch: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: any}, imagePullSecrets: [{name: new}]}'
  - target: {kind: Service}
    patch: '{apiVersion: v1, kind: Service, metadata: {name: any}, spec: {ports: [{port: 443, name: tls, protocol: TCP}]}}'
---
# targets
patches:
  - {target: {name: source}, patch: '- {op: add, path: /unanchored, value: 1}'}
  - {target: {name: (helm|source)-controller, group: apps, version: v1}, patch: '- {op: add, path: /a, value: 1}'}
  - {target: {labelSelector: 'part-of=flux,role!=source'}, patch: '- {op: add, path: /b, value: 1}'}
  - {target: {labelSelector: 'role in (source, other)'}, patch: '- {op: add, path: /c, value: 1}'}
  - {target: {labelSelector: '!part-of'}, patch: '- {op: add, path: /d, value: 1}'}
  - {target: {labelSelector: 'part-of,role notin (source)'}, patch: '- {op: add, path: /e, value: 1}'}
  - {target: {annotationSelector: tier==core}, patch: '- {op: add, path: /f, value: 1}'}
  - {target: {namespace: flux-.*}, patch: '- {op: add, path: /g, value: 1}'}
---
# files, folders and the older fields
resources: [objects.yaml, ../shared]
patchesStrategicMerge: [merge.yaml]
patchesJson6902:
  - {path: operations.yaml, target: {group: apps, version: v1, kind: Deployment, name: source-controller}}
---
# images, labels and namespace
namespace: flux-system
labels:
  - {pairs: {team: ops}}
  - {pairs: {cost: shared}, includeTemplates: true}
images:
  - {name: ghcr.io/fluxcd/source-controller, newName: example.com/source}
  - {name: 'localhost:5000/helm-controller', newTag: v2, digest: 'sha256:abc'}
  - {name: source-controller, newTag: never}
---
# patches that hold only a comment, or no operation
patches:
  - path: comment.yaml
  - {path: comment.yaml, target: {kind: Deployment}}
  - patch: '[]'
  - target: {kind: Deployment}
    patch: |
      # - {op: remove, path: /spec}
---
# a component, which comes before the patches of its parent
components: [component]
patches:
  - {target: {labelSelector: size=large, kind: ConfigMap}, patch: '- {op: add, path: /data, value: {a: b}}'}
  - {target: {name: source-controller, kind: Deployment}, patch: '- {op: copy, from: /spec/replicas, path: /spec/minReadySeconds}'}
---
# a shard, which a patch finds by its first and its present name
resources: [objects.yaml, shard]
patches:
  - {target: {kind: Deployment, name: helm-controller}, patch: '- {op: add, path: /spec/replicas, value: 4}'}
  - {target: {name: source-controller-b}, patch: '- {op: add, path: /spec/found, value: true}'}
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: helm-controller-b, namespace: flux-system}, spec: {paused: true}}'
---
# a prefix after a suffix, and annotations
resources: [shard]
namePrefix: a-
commonAnnotations: {owner: ops}
patches:
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: helm-controller, namespace: flux-system}, spec: {paused: true}}'
patchesJson6902:
  - {target: {kind: Service, name: source-controller}, patch: '- {op: add, path: /spec/first, value: true}'}
  - {target: {kind: Service, name: a-source-controller-b}, patch: '- {op: add, path: /spec/last, value: true}'}
