# "secretGenerator" cannot be built
secretGenerator: [{name: a}]
---
# Did you mean "patches"?
patchs: []
---
# Remote bases are not supported
resources: [objects.yaml, 'https://localhost/base']
---
# is outside the repository
resources: [../../elsewhere.yaml]
---
# is declared twice
resources: [objects.yaml, ./objects.yaml]
---
# includes itself
resources: [.]
---
# there is no Deployment "default/source-controller" to patch
patches: [{patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: source-controller}}'}]
---
# needs a target
patches: [{path: operations.yaml}]
---
# there is no /spec/absent
patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/absent/key, value: 1}'}]
---
# the test of /spec/replicas failed
patches: [{target: {name: source-controller, kind: Deployment}, patch: '- {op: test, path: /spec/replicas, value: 9}'}]
---
# "absent.yaml" does not exist
patches: [{path: absent.yaml}]
---
# is not a regular expression
patches: [{path: operations.yaml, target: {name: '*'}}]
---
# "options" cannot be built
patches: [{path: merge.yaml, options: {allowNameChange: true}}]
---
# namespace would have to move
namespace: elsewhere
---
# includeSelectors is not supported
labels: [{pairs: {a: b}, includeSelectors: true}]
---
# a patch in [ ] must be JSON
patches: [{target: {kind: Deployment}, patch: '[{op: remove, path: /spec}]'}]
---
# a port that is already there
patches: [{target: {kind: Service}, patch: '{kind: Service, metadata: {name: any}, spec: {ports: [{port: 80, name: web}]}}'}]
---
# this patch is empty
patches: [{patch: ' ', target: {kind: Deployment}}]
---
# this patch is empty
patchesStrategicMerge: [comment.yaml]
---
# this patch is empty
patchesJson6902: [{path: comment.yaml, target: {kind: Deployment, name: source-controller}}]
---
# this would rename ServiceAccount "flux-system/source-controller" and every reference
nameSuffix: -b
---
# several objects have or had the name of Deployment "flux-system/helm-controller"
patches: [{patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: helm-controller, namespace: flux-system}}'}]
resources: [objects.yaml, shard]
---
# whose old name HorizontalPodAutoscaler "flux-system/a-scaler" refers to
namePrefix: a-
resources: [shard, scaler.yaml]
---
# with a kustomization of the kind Component
components: [../shared]
---
# "component" is a component
resources: [objects.yaml, component]
