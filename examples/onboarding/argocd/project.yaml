apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: platform-${CLUSTER}
spec:
  sourceRepos:
    - ${REPO_URL}
  destinations:
    - name: ${CLUSTER}
      namespace: platform
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
