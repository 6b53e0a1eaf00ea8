apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: shop
spec:
  description: The shop's applications
  sourceRepos:
    - ${REPO_URL}
  destinations:
    - server: https://kubernetes.default.svc
      namespace: shop
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
  roles:
    - name: ci
      policies:
        - p, proj:shop:ci, applications, *, shop/*, allow
