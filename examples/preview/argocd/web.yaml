apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: preview-${PR}
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: preview-${PR}
  source:
    repoURL: ${REPO_URL}
    targetRevision: ${COMMIT}
    path: web
    helm:
      valuesObject:
        greeting: Pull request ${PR}
  destination:
    name: in-cluster
    namespace: preview-${PR}
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
