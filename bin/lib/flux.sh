# shellcheck shell=bash disable=SC2154
# What a Flux bootstrap needs: a release to download, Git hosts, and a cluster. The cluster is not Argo CD's, since
# Argo CD rebuilds its caches whenever a definition comes or goes.

start_flux() {
  local port
  port=$(free_port)
  start_release_mirror
  start_gitea
  start_openssh
  KUBECONFIG=$lab/flux-kubeconfig start_cluster flux "$port" default
  publish LAB_FLUX_KUBECONFIG "$lab/flux-kubeconfig"
  publish LAB_FLUX_KUBERNETES "https://127.0.0.1:$port"
}

# Laid out like Flux's releases page. The flux program unpacks the release's files to render them, and keeps them until
# it has printed its last line, so they are packed up again while it waits on the pipe.
start_release_mirror() {
  local port version folder
  port=$(free_port) version=$(flux version --client | sed 's/^flux: //')
  folder=$lab/releases/download/$version
  mkdir -p "$folder" unpacked
  TMPDIR=$lab/unpacked flux install --export | {
    read -r _
    (cd unpacked/* && tar -czf "$folder/manifests.tar.gz" ./*-controller.yaml source-watcher.yaml policies.yaml rbac.yaml)
    cat >/dev/null
  }
  (cd "$folder" && sha256sum manifests.tar.gz >"flux_${version#v}_checksums.txt")
  cat >releases.conf <<CONF
user $(id -un) $(id -gn); daemon off; master_process off; pid releases.lock; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path unpacked; proxy_temp_path unpacked; fastcgi_temp_path unpacked;
  uwsgi_temp_path unpacked; scgi_temp_path unpacked;
  server {
    listen 127.0.0.1:$port;
    root releases;
    rewrite ^/latest/download/(.*) /download/$version/\$1 redirect;
  }
}
CONF
  start releases nginx -e stderr -p "$lab" -c "$lab/releases.conf"
  await releases curl -sf "http://127.0.0.1:$port/download/$version/manifests.tar.gz"
  publish LAB_FLUX_VERSION "$version"
  publish LAB_FLUX_RELEASES "http://127.0.0.1:$port/"
}

start_gitea() {
  local https ssh password
  https=$(free_port) ssh=$(free_port) password=$(openssl rand -hex 12)
  mkdir gitea
  ssh-keygen -q -t ed25519 -N '' -f gitea/host-key
  cat >gitea/app.ini <<INI
; It serves loopback only, from a folder that is thrown away.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
PROTOCOL = https
DOMAIN = localhost
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $https
CERT_FILE = $lab/tls.crt
KEY_FILE = $lab/tls.key
OFFLINE_MODE = true
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = $ssh
SSH_SERVER_HOST_KEYS = $lab/gitea/host-key
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
logger.access.MODE = access
[log.access]
MODE = file
LEVEL = Info
FILE_NAME = $lab/gitea/access.log
INI
  start gitea gitea --work-path "$lab/gitea" --config "$lab/gitea/app.ini" web
  await gitea curl -sf --cacert tls.crt "https://localhost:$https/api/healthz"
  publish LAB_GITEA "https://localhost:$https"
  publish LAB_GITEA_SSH "ssh://git@localhost:$ssh"
  publish LAB_GITEA_PASSWORD "$password"
  add_gitea_user ops "$password" LAB_GITEA_TOKEN
  # A second person, who forks, approves and comments.
  add_gitea_user reviewer "$password" LAB_GITEA_REVIEWER_TOKEN
}

add_gitea_user() { # NAME PASSWORD TOKEN_VARIABLE
  local token user=(gitea --work-path "$lab/gitea" --config "$lab/gitea/app.ini" admin user)
  "${user[@]}" create --username "$1" --password "$2" --email "$1@example.com" --must-change-password=false
  # Its log lines come before or after the token.
  token=$("${user[@]}" generate-access-token --username "$1" --scopes all --raw | grep -xE '[0-9a-f]{40}')
  publish "$3" "$token"
}

# Two servers for the made-up user "deploy", whose keys are in openssh/authorized_keys. One has a host key of each type,
# the other only RSA. Neither takes SHA-1 signatures.
start_openssh() {
  local type id as_user=()
  mkdir openssh
  for type in ed25519 ecdsa; do ssh-keygen -q -t "$type" -N '' -f "openssh/host-$type"; done
  ssh-keygen -q -t rsa -b 2048 -N '' -f openssh/host-rsa
  ssh-keygen -q -t ed25519 -N '' -f openssh/deploy
  cp openssh/deploy.pub openssh/authorized_keys

  # As root, sshd needs an account and an empty folder to drop its rights into. A user namespace spares it that.
  id=$(id -u)
  if [[ $id == 0 ]] && unshare --user --map-user=1000 true 2>/dev/null; then
    id=1000 as_user=(unshare --user --map-user=1000)
  elif [[ $id == 0 ]]; then
    mkdir -p /var/empty
  fi
  printf '%s\n' "deploy:x:$id:$(id -g)::$lab/openssh:$cache/flux/bin/git-shell" \
    "sshd:x:65534:65534::/var/empty:/bin/false" >openssh/passwd
  echo "deploy:x:$(id -g):" >openssh/group
  start_sshd sshd LAB_SSH ed25519 ecdsa rsa
  start_sshd sshd-rsa LAB_RSA_SSH rsa
}

start_sshd() { # NAME VARIABLE KEY_TYPE…
  local name=$1 variable=$2 port type
  port=$(free_port)
  shift 2
  cat >"openssh/$name.conf" <<CONF
ListenAddress 127.0.0.1:$port
AuthorizedKeysFile $lab/openssh/authorized_keys
AuthenticationMethods publickey
AcceptEnv GIT_PROTOCOL
DisableForwarding yes
MaxStartups 100
PerSourcePenalties no
PidFile none
StrictModes no
CONF
  for type; do
    echo "HostKey $lab/openssh/host-$type" >>"openssh/$name.conf"
    echo "[127.0.0.1]:$port $(cut -d ' ' -f 1,2 "openssh/host-$type.pub")" >>openssh/known_hosts
  done
  start "$name" "${as_user[@]}" env "LD_PRELOAD=$cache/flux/lib/libnss_wrapper.so" \
    "NSS_WRAPPER_PASSWD=$lab/openssh/passwd" "NSS_WRAPPER_GROUP=$lab/openssh/group" \
    "$cache/flux/bin/sshd" -D -e -f "$lab/openssh/$name.conf"
  await "$name" ssh-keyscan -p "$port" 127.0.0.1
  publish "$variable" "ssh://deploy@127.0.0.1:$port"
}
