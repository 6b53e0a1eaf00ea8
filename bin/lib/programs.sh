# shellcheck shell=bash
# Finds the programs that the other scripts need, and installs those that conda-forge has into a cache.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${GITOPS_APPLY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gitops-apply}
argocd_version=${ARGOCD_VERSION:-3.4.3}
launcher=$root/cli/target/gitops-apply-archive/gitops-apply/bin/gitops-apply
scratch=

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

require_java() {
  local javac=${JAVA_HOME:+$JAVA_HOME/bin/}javac version
  version=$("$javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') || true
  [[ ${version:-0} -ge 17 ]] ||
    die "No JDK 17 or later was found." "Install one, then put it on PATH or set JAVA_HOME."
}

conda_program() {
  command -v micromamba || command -v mamba || command -v conda ||
    die "Neither micromamba nor conda was found." \
      "Install one of them: it fetches Argo CD, Kubernetes and the other servers from conda-forge."
}

# install_packages NAME OPTION_OR_PACKAGE… keeps one environment per name, made anew when its list changes.
install_packages() {
  local prefix=$cache/$1 conda
  shift
  [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]] || return 0
  conda=$(conda_program) || exit 1
  echo "Installing into $prefix: $*" >&2
  rm -rf "$prefix"
  mkdir -p "$cache"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    die "Could not install from conda-forge: $*" "Check the network and the message above, then run this again."
  echo "$*" >"$prefix/packages"
}

# Puts a Maven on PATH that Jenkins' parent POM accepts: the user's own if it is 3.9.6 or later.
require_maven() {
  local version
  version=$(mvn --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9.]*\).*/\1/p') || true
  if [[ $(printf '3.9.6\n%s\n' "$version" | sort -V | head -n 1) != 3.9.6 ]]; then
    install_packages maven --no-deps maven=3.9
    PATH=$cache/maven/opt/maven/bin:$PATH
  fi
}

# Leaves $launcher no older than its sources.
build_command_line() {
  [[ ! -e $launcher || -n $(find "$root/cli/pom.xml" "$root/cli/src/main" "$root/cli/src/assembly" "$root/src/main" \
    -type f -newer "$launcher" -not -path '*/gitopsapply/jenkins/*' -print -quit) ]] || return 0
  require_java
  require_maven
  echo "Building the command line..." >&2
  mvn --batch-mode --quiet --file "$root/cli/pom.xml" -Dmaven.test.skip package >&2 ||
    die "The command line could not be built." "See Maven's message above."
  touch "$launcher"
}

require_servers() {
  [[ $(uname) == Linux ]] || die "The test servers run on Linux only." "Use a Linux machine, or WSL on Windows."
  install_packages servers kubernetes-server=1.34.3 kubernetes-client etcd redis-server nginx curl openssl \
    socat kustomize kubernetes-helm shellcheck
  # The tests start Git tens of thousands of times. Later builds load OpenSSL, and take half as long again to start.
  install_packages git git=2.49
  install_packages gnupg gnupg
  install_packages "argocd-$argocd_version" "argocd-cli=$argocd_version"
  install_packages flux flux=2.8.8 gitea=1.25.5 openssh nss_wrapper
}

# Argo CD's repo server starts git, helm and kustomize by name, and its API server gpg.
use_servers() {
  PATH=$cache/git/bin:$cache/gnupg/bin:$cache/flux/bin:$PATH
  PATH=$cache/argocd-$argocd_version/bin:$cache/servers/bin:$cache/servers/sbin:$PATH
}

# Makes the folder $scratch. However this script ends, that goes, with the lab in it and the script's background jobs.
make_scratch() {
  [[ -z $scratch ]] || return 0
  scratch=$(mktemp -d "${TMPDIR:-/tmp}/gitops-apply.XXXXXX")
  lab=$scratch/lab
  trap 'trap "" INT TERM HUP; jobs -p | xargs -r kill 2>/dev/null || true; "$root/bin/lab" down "$lab"; rm -rf "$scratch"' EXIT
  trap 'exit 130' INT TERM HUP
}

# Starts the servers, and exports their settings.
start_lab() {
  make_scratch
  echo "Starting Kubernetes, Argo CD $argocd_version and the other servers on loopback..."
  "$root/bin/lab" up "$lab"
  # shellcheck source=/dev/null
  source "$lab/env"
}
