apiVersion: v1
kind: Secret
metadata:
  name: cluster-${CLUSTER}
  labels:
    argocd.argoproj.io/secret-type: cluster
    platform: ${CLUSTER}
stringData:
  name: ${CLUSTER}
  kubeconfig: ${KUBECONFIG}
