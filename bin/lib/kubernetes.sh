# shellcheck shell=bash disable=SC2154
# A Kubernetes control plane with no kubelet: objects are real, but no Pod ever runs.

start_kubernetes() {
  local peer
  etcd=http://127.0.0.1:$(free_port) peer=http://127.0.0.1:$(free_port) kubernetes_port=$(free_port)
  kubernetes_token=$(openssl rand -hex 16)
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=localhost -keyout tls.key -out tls.crt \
    -addext subjectAltName=DNS:localhost,IP:127.0.0.1 2>/dev/null
  # The audit log has the requests of the second user alone, so that bin/bench can count them.
  printf '%s\n' "$kubernetes_token,admin,1,system:masters" "counted-$kubernetes_token,counted,2,system:masters" >tokens.csv
  printf '%s\n' 'apiVersion: audit.k8s.io/v1' 'kind: Policy' 'omitStages: [ResponseStarted, ResponseComplete]' \
    'rules: [{level: Metadata, users: [counted]}]' >audit.yaml

  start etcd etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer"
  start_cluster kube "$kubernetes_port" argocd

  publish LAB_CA "$lab/tls.crt"
  publish LAB_KUBECONFIG "$KUBECONFIG"
  publish LAB_KUBERNETES "https://127.0.0.1:$kubernetes_port"
  publish LAB_KUBERNETES_TOKEN "$kubernetes_token"
}

# Writes its kubeconfig to $KUBECONFIG.
start_cluster() { # NAME PORT NAMESPACE
  start "$1-apiserver" kube-apiserver --etcd-servers "$etcd" --etcd-prefix "/$1" --bind-address 127.0.0.1 \
    --secure-port "$2" --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
    --service-cluster-ip-range 10.96.0.0/16 --tls-cert-file tls.crt --tls-private-key-file tls.key \
    --client-ca-file tls.crt --token-auth-file tokens.csv --audit-policy-file audit.yaml --audit-log-path "$1.audit" \
    --enable-priority-and-fairness=false --authorization-mode RBAC --disable-admission-plugins ServiceAccount \
    --service-account-issuer https://localhost --service-account-key-file tls.key \
    --service-account-signing-key-file tls.key

  kubectl config set-cluster lab --server "https://127.0.0.1:$2" --certificate-authority tls.crt --embed-certs
  kubectl config set-credentials admin --token "$kubernetes_token"
  kubectl config set-context lab --cluster lab --user admin --namespace "$3"
  kubectl config use-context lab
  await "$1-apiserver" kubectl get --raw /readyz

  start "$1-controller-manager" kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 \
    --leader-elect=false --controllers namespace-controller,garbage-collector-controller
}
