apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: storefront
spec:
  sourceRepos:
    - ${REPO_URL}
  destinations:
    - name: in-cluster
      namespace: storefront
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
spec:
  project: storefront
  source:
    repoURL: ${REPO_URL}
    targetRevision: ${REVISION}
    path: app
  destination:
    name: in-cluster
    namespace: storefront
