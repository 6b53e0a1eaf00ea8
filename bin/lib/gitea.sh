# shellcheck shell=bash disable=SC2154
# Config repositories in the lab's Gitea, for the demo and the benchmark.

config_url() { # NAME
  echo "$LAB_GITEA/ops/$1.git"
}

config_folder() { # NAME
  echo "$lab/gitea/data/gitea-repositories/ops/$1.git"
}

# Makes a repository with the files of examples/promote/config, and lets Argo CD read it.
# Without a first commit of its own, Gitea would take the repository for empty, and refuse pull requests.
new_config_repository() { # NAME
  curl --silent --show-error --fail --noproxy '*' --cacert "$LAB_CA" --user "ops:$LAB_GITEA_TOKEN" --output /dev/null \
    --json "{\"name\": \"$1\", \"private\": true, \"default_branch\": \"main\", \"auto_init\": true}" \
    "$LAB_GITEA/api/v1/user/repos"
  commit_folder "$1" "$root/examples/promote/config"
  kubectl --namespace argocd create secret generic "config-$1" --from-literal "url=$(config_url "$1")" \
    --from-literal username=ops --from-literal "password=$LAB_GITEA_TOKEN" --from-literal insecure=true >/dev/null
  kubectl --namespace argocd label secret "config-$1" argocd.argoproj.io/secret-type=repository >/dev/null
}

# Adds a folder's files in one commit. It writes on Gitea's disk, which is much quicker than a push for many files.
commit_folder() { # NAME FOLDER
  local git=(git --git-dir "$(config_folder "$1")" --work-tree "$2" -c user.name=Shop -c user.email=shop@example.com
    -c core.hooksPath=/dev/null -c core.bigFileThreshold=1 -c gc.auto=0)
  "${git[@]}" add --no-all --ignore-removal -- "$2"
  "${git[@]}" commit --quiet --message 'Add manifests'
}

# The Git host of examples/jenkins.yaml.
give_jenkins_the_git_host() {
  secret GIT_HOST "$LAB_GITEA"
  secret GIT_USER ops
  secret GIT_TOKEN "$LAB_GITEA_TOKEN"
  secret GIT_CA "$(<"$LAB_CA")"
}
