# shellcheck shell=bash disable=SC2154
# Argo CD's five servers, Redis, a Git daemon for it to deploy from, and nginx in front.

start_argocd() {
  local api
  api=$(free_port)
  can_confine || echo "Argo CD's controller will serve metrics on every interface:" \
    "keeping it on loopback needs user namespaces and the ip program." >&2
  start_git_daemon
  configure_argocd
  start_argocd_servers "$api"
  start_ingress "$api"
  publish_logins "http://127.0.0.1:$api"
}

can_confine() {
  unshare --user --map-root-user --net ip link set lo up 2>/dev/null
}

start_git_daemon() {
  local port
  port=$(free_port)
  mkdir git
  start git git daemon --listen=127.0.0.1 --port="$port" --reuseaddr --base-path="$lab/git" --export-all \
    --enable=receive-pack
  publish LAB_GIT "git://127.0.0.1:$port"
}

open_crd() { # KIND PLURAL SUBRESOURCES
  cat <<YAML
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $2.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: $1, plural: $2}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: $3
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
YAML
}

# ARGOCD_CRDS may name a folder of Argo CD's own gzipped definitions; without it, ones that accept any field do.
argocd_crds() {
  local file
  if [[ -n ${ARGOCD_CRDS:-} ]]; then
    for file in "$ARGOCD_CRDS"/*.yaml.gz; do echo --- && gzip -dc "$file"; done
  else
    open_crd Application applications '{}'
    open_crd AppProject appprojects '{}'
    open_crd ApplicationSet applicationsets '{status: {}}'
  fi
}

configure_argocd() {
  argocd_crds | kubectl apply --server-side -f -
  kubectl apply -f "$root/bin/lib/argocd.yaml"
  await kube-apiserver kubectl get applications,appprojects,applicationsets
}

start_argocd_servers() { # API_PORT
  local redis repo commit
  redis=$(free_port) repo=$(free_port) commit=$(free_port)
  mkdir tls ssh plugins tmp
  local settings=(env ARGOCD_FAKE_IN_CLUSTER=true ARGOCD_GPG_ENABLED=false "TMPDIR=$lab/tmp" NAMESPACE=argocd
    "ARGOCD_TLS_DATA_PATH=$lab/tls" "ARGOCD_SSH_DATA_PATH=$lab/ssh" "ARGOCD_PLUGINSOCKFILEPATH=$lab/plugins"
    "ARGOCD_ASK_PASS_SOCK=$lab/askpass.sock" 'ARGOCD_APPLICATION_NAMESPACES=team-*')
  local metrics
  metrics=$(free_port)
  local stores=(--redis "127.0.0.1:$redis" --repo-server "127.0.0.1:$repo" --repo-server-plaintext --loglevel warn)

  start redis redis-server --bind 127.0.0.1 --port "$redis" --save ''
  start repo-server "${settings[@]}" ARGOCD_BINARY_NAME=argocd-repo-server argocd --address 127.0.0.1 \
    --port "$repo" --metrics-address 127.0.0.1 --metrics-port "$(free_port)" --redis "127.0.0.1:$redis" \
    --disable-tls --loglevel warn
  start commit-server "${settings[@]}" ARGOCD_BINARY_NAME=argocd-commit-server argocd --address 127.0.0.1 \
    --port "$commit" --metrics-address 127.0.0.1 --metrics-port "$(free_port)" --loglevel warn
  start argocd-server "${settings[@]}" ARGOCD_BINARY_NAME=argocd-server argocd --insecure --address 127.0.0.1 \
    --port "$1" --metrics-address 127.0.0.1 --metrics-port "$metrics" --dex-server http://127.0.0.1:1 \
    "${stores[@]}"
  publish LAB_ARGOCD_METRICS "http://127.0.0.1:$metrics/metrics"
  await argocd-server curl -sf "http://127.0.0.1:$1/healthz"
  # The controller can only serve its metrics on every interface, so it gets a network that has just loopback.
  local confined=()
  if can_confine; then confined=("$root/bin/lib/confine" "$kubernetes_port $redis $repo $commit"); fi
  start controller "${confined[@]}" "${settings[@]}" \
    ARGOCD_BINARY_NAME=argocd-application-controller argocd --metrics-port "$(free_port)" "${stores[@]}" \
    --hydrator-enabled --commit-server "127.0.0.1:$commit"
  start applicationset "${settings[@]}" ARGOCD_BINARY_NAME=argocd-applicationset-controller argocd \
    --metrics-addr "127.0.0.1:$(free_port)" --probe-addr "127.0.0.1:$(free_port)" \
    --webhook-addr "127.0.0.1:$(free_port)" --argocd-repo-server "127.0.0.1:$repo" --repo-server-plaintext \
    --loglevel warn
}

# TLS ends at nginx and only HTTP/1.1 goes on, as in a default ingress-nginx, so gRPC does not pass.
# The second door has a root path and wants a client certificate and a header. The third is a sign-in wall.
start_ingress() { # API_PORT
  local open guarded sso
  open=$(free_port) guarded=$(free_port) sso=$(free_port)
  cat >nginx.conf <<CONF
user $(id -un) $(id -gn); daemon off; master_process off; pid nginx.lock; error_log stderr; events {}
http {
  access_log ingress.log;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  client_max_body_size 16m; proxy_http_version 1.1; proxy_buffering off; http2 on;
  ssl_certificate tls.crt; ssl_certificate_key tls.key;
  server {
    listen 127.0.0.1:$open ssl;
    location / { proxy_pass http://127.0.0.1:$1; }
  }
  server {
    listen 127.0.0.1:$guarded ssl;
    ssl_client_certificate tls.crt; ssl_verify_client on;
    if (\$http_x_gate != "open-sesame") { return 403; }
    location /cd/ { proxy_pass http://127.0.0.1:$1/; }
    location / { return 404; }
  }
  server {
    listen 127.0.0.1:$sso ssl;
    location / { return 302 https://localhost:$sso/oauth2/sign_in; }
    location /oauth2/ { default_type text/html; return 200 '<html><title>Sign in</title></html>'; }
  }
}
CONF
  start nginx nginx -e stderr -p "$lab" -c "$lab/nginx.conf"
  await nginx curl -sf --cacert tls.crt "https://localhost:$open/healthz"
  publish LAB_INGRESS "https://localhost:$open"
  publish LAB_GUARDED_INGRESS "https://localhost:$guarded/cd"
  publish LAB_SSO_INGRESS "https://localhost:$sso"
}

publish_logins() { # API_URL
  local password session account
  await argocd-server kubectl get secret argocd-initial-admin-secret
  password=$(kubectl get secret argocd-initial-admin-secret -o 'jsonpath={.data.password}' | base64 -d)
  session=$(request_token "$1/api/v1/session" -d "{\"username\":\"admin\",\"password\":\"$password\"}")
  publish LAB_ARGOCD "$1"
  publish LAB_ARGOCD_VERSION "$argocd_version"
  publish LAB_PASSWORD "$password"
  for account in ci viewer; do
    publish "LAB_${account^^}_TOKEN" \
      "$(request_token "$1/api/v1/account/$account/token" -H "Authorization: Bearer $session" -d '{}')"
  done
}

request_token() { # URL CURL_OPTION…
  curl -sSf --retry 5 --retry-all-errors -H 'Content-Type: application/json' "$@" |
    sed -E 's/.*"token":"([^"]*)".*/\1/'
}
