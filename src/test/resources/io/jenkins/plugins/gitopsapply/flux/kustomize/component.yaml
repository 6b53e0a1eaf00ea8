apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [../../shared]
labels: [{pairs: {size: large}}]
patches:
  - {target: {kind: Deployment, name: source-controller}, patch: '- {op: replace, path: /spec/replicas, value: 3}'}
images: [{name: ghcr.io/fluxcd/source-controller, newTag: from-component}]
