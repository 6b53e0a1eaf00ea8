apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: preview-${PR}
spec:
  sourceRepos:
    - ${REPO_URL}
  destinations:
    - name: in-cluster
      namespace: preview-${PR}
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
