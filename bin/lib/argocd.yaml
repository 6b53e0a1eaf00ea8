# The settings that the lab's Argo CD starts with.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
  - apiVersion: v1
    kind: Secret
    metadata: {name: argocd-secret, labels: &argocd {app.kubernetes.io/part-of: argocd}}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-cm, labels: *argocd}
    data: {accounts.ci: apiKey, accounts.viewer: apiKey}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-rbac-cm, labels: *argocd}
    data:
      policy.csv: |
        g, ci, role:admin
        g, viewer, role:readonly
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-ssh-known-hosts-cm, labels: *argocd}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-tls-certs-cm, labels: *argocd}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-gpg-keys-cm, labels: *argocd}}
