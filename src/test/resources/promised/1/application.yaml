apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: NAME
  labels: {ours: dropped, theirs: kept}
  finalizers: [example.com/ours, example.com/theirs]
  annotations:
    ours: dropped
    theirs: kept
    gitops-apply.jenkins.io/record: '{"formatVersion":1,"owner":"platform","labels":["ours"],"annotations":["ours"],"finalizers":["example.com/ours"],"secrets":["/spec/source/helm/parameters[name=database]/value"]}'
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
  source:
    repoURL: REPOSITORY
    path: app
    helm:
      parameters: [{name: database, value: an-old-secret}]
