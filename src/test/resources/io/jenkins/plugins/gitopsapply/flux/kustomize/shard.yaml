# A second copy of the controllers, with the settings that Flux's guide to sharding uses.
namespace: flux-system
resources: [../objects.yaml]
nameSuffix: -b
commonAnnotations: {sharding.fluxcd.io/role: shard}
patches:
  - target: {kind: 'Namespace|CustomResourceDefinition|ClusterRole(Binding)?|ServiceAccount|NetworkPolicy|ResourceQuota'}
    patch: '{apiVersion: v1, kind: any, metadata: {name: any}, $patch: delete}'
  - target: {labelSelector: app.kubernetes.io/component=notification-controller}
    patch: '{apiVersion: v1, kind: any, metadata: {name: any}, $patch: delete}'
  - target: {kind: Deployment, name: .*-controller}
    patch: '- {op: add, path: /spec/template/spec/containers/0/args/-, value: --watch-label-selector=sharding.fluxcd.io/key=b}'
