# shellcheck shell=bash disable=SC2154,SC2016
# The rows that time a promotion in Jenkins, beside the script that it replaces.

promoted_image=registry.example.com/shop/web
concurrent_builds=20
large_files=50000

# promote.sh REPOSITORY FOLDER TAG: what Jenkinsfiles do today.
write_promotion_script() {
  cat >promote.sh <<SCRIPT
set -e
export GIT_SSL_CAINFO=$LAB_CA GIT_AUTHOR_NAME=CI GIT_AUTHOR_EMAIL=ci@example.com GIT_COMMITTER_NAME=CI GIT_COMMITTER_EMAIL=ci@example.com
clone=\$(mktemp -d -p $lab/tmp)
git clone --quiet --depth 1 ${LAB_GITEA/:\/\//://ops:$LAB_GITEA_TOKEN@}/ops/\$1.git \$clone
cd \$clone/\$2
kustomize edit set image $promoted_image:\$3
git commit --quiet --all --message "Promote \$3"
until git push --quiet origin main 2>/dev/null; do git pull --quiet --rebase origin main; done
SCRIPT
}

# A CronJob is Healthy with no kubelet.
prepare_small_repository() {
  mkdir -p small/base
  kubectl create cronjob web --image "$promoted_image" --schedule '0 0 1 1 *' --dry-run=client -o yaml >small/base/web.yaml
  new_config_repository small
  commit_folder small "$PWD/small"
  cat >promoted.yaml <<YAML
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: promoted}
spec:
  project: default
  source: {repoURL: '$(config_url small)', targetRevision: main, path: prod}
  destination: {name: in-cluster, namespace: default}
YAML
  timed prepare ours "$launcher" apply -f promoted.yaml --sync --wait
}

# 200 MB of text that does not compress well, in 500 folders.
prepare_large_repository() {
  local folder
  for folder in $(seq $((large_files / 100))); do
    mkdir -p "large/teams/team$folder"
    head -c 300000 /dev/urandom | base64 | (cd "large/teams/team$folder" && split --bytes 4054)
  done
  new_config_repository large
  commit_folder large "$PWD/large"
  git --git-dir "$(config_folder large)" repack -adq --window 0
  rm -rf large
}

prepare_busy_repository() {
  local number
  for number in $(seq "$concurrent_builds"); do
    mkdir -p "busy/env$number"
    cp "$root/examples/promote/config/prod/kustomization.yaml" "busy/env$number"
  done
  new_config_repository busy
  commit_folder busy "$PWD/busy"
}

add_promotion_jobs() {
  local image="image: \"$promoted_image:ours\$round\"" all="(1..$concurrent_builds).toList().collectEntries { int n -> [\"env\$n\", {"
  write_promotion_script
  add_timing_job promote 6 ours "gitopsPromote application: 'promoted', $image" \
    script 'sh "bash promote.sh small prod theirs$round; argocd app sync promoted; argocd app wait promoted"'
  add_timing_job large 3 ours "gitopsPromote url: '$(config_url large)', path: 'prod', $image" \
    script 'sh "bash promote.sh large prod theirs$round"'
  add_timing_job busy 1 ours "parallel($all gitopsPromote url: '$(config_url busy)', path: \"env\$n\", $image }] })" \
    script "parallel($all sh \"bash promote.sh busy env\$n theirs\$round\" }] })"
}

row_promote() {
  prepare_small_repository
  run_timing_job promote
  expect promote.console 'and Healthy'
  report promote "One promotion until it is live, in Jenkins" ours script
}

row_large() {
  prepare_large_repository
  run_timing_job large
  expect large.console 'Pushed'
  GIT_PASSWORD=$LAB_GITEA_TOKEN GITOPS_APPLY_JAVA_OPTS=-Xmx256m timed large heap256 "$launcher" promote \
    --url "$(config_url large)" --ca-file "$LAB_CA" --path prod --image "$promoted_image:small-heap"
  report large "Edit and push in a repository of 50,000 files and 200 MB, in Jenkins" ours script
  rounds=1 report large "The same on the command line, with a 256 MB heap" heap256
}

row_busy() {
  local prepared
  prepare_busy_repository
  prepared=$(git --git-dir "$(config_folder busy)" rev-parse main)
  run_timing_job busy
  [[ $(git --git-dir "$(config_folder busy)" rev-list --count "$prepared..main") == $((concurrent_builds * (3 + 2 * rounds))) ]] ||
    die "The branch does not have one commit for each promotion."
  report busy "$concurrent_builds promotions at once to one branch, until all have pushed, in Jenkins" ours script
}
