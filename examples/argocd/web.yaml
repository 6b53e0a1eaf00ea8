apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: shop
  source:
    repoURL: ${REPO_URL}
    targetRevision: main
    path: web
    helm:
      valuesObject:
        greeting: Welcome to the shop
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
