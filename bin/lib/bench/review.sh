# shellcheck shell=bash disable=SC2154
# The row that times the review of a pull request, beside a loop of argocd app diff over the repository's applications.

reviewed_count=200
reviewed_repository=reviewed

reviewed_git() { GIT_SSL_CAINFO=$LAB_CA git -C reviewed -c user.name=Shop -c user.email=shop@example.com "$@"; }

reviewed_api() { # PATH CURL_OPTION…
  curl --silent --show-error --fail --noproxy '*' --cacert "$LAB_CA" --user "ops:$LAB_GITEA_TOKEN" "${@:2}" \
    "$LAB_GITEA/api/v1/repos/ops/$reviewed_repository/$1"
}

# Each application is an overlay of one base. The first three also read the folder that the pull request changes.
write_reviewed_applications() {
  local number
  mkdir -p reviewed/common reviewed/canary
  echo 'configMapGenerator: [{name: settings, literals: [greeting=Hello]}]' >reviewed/common/kustomization.yaml
  write_canary 0
  for number in $(seq "$reviewed_count"); do
    mkdir -p "reviewed/apps/$number"
    cat >"reviewed/apps/$number/kustomization.yaml" <<YAML
namePrefix: $reviewed_repository-$number-
resources: [../../common$( ((number > 3)) || echo ', ../../canary')]
YAML
    cat <<YAML
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: $reviewed_repository-$number, labels: {row: $reviewed_repository}}
spec:
  project: default
  source: {repoURL: '$(config_url "$reviewed_repository")', targetRevision: main, path: apps/$number}
  destination: {name: in-cluster, namespace: default}
YAML
  done >reviewed.yaml
}

write_canary() { # VALUE
  echo "configMapGenerator: [{name: canary, literals: [round=r$1], options: {disableNameSuffixHash: true}}]" \
    >reviewed/canary/kustomization.yaml
}

# The argocd program compares with what the controller has cached, so this needs the controller.
prepare_review() {
  local url
  new_config_repository "$reviewed_repository"
  url=$(config_url "$reviewed_repository")
  GIT_SSL_CAINFO=$LAB_CA git clone --quiet "${url/:\/\//://ops:$LAB_GITEA_TOKEN@}" reviewed
  write_reviewed_applications
  reviewed_git add --all
  reviewed_git commit --quiet --message 'Add the applications'
  reviewed_git push --quiet origin main main:change 2>>reviewed.log
  timed prepare ours "$launcher" apply -f reviewed.yaml --sync --wait --timeout 20m
  reviewed_round=0
  push_reviewed_change
  reviewed_api pulls --output /dev/null --json '{"title": "Change the canaries", "base": "main", "head": "change"}'
}

# Each run gets a commit that Argo CD has not rendered yet.
push_reviewed_change() {
  write_canary $((++reviewed_round))
  reviewed_git commit --quiet --all --message "Round $reviewed_round"
  reviewed_git push --quiet origin HEAD:change 2>>reviewed.log
  reviewed_head=$(reviewed_git rev-parse HEAD)
}

prepare_review_run() {
  push_reviewed_change
  until [[ $(reviewed_api pulls/1) == *"$reviewed_head"* ]]; do sleep 0.2; done
  await_class_archive
}

review_ours() {
  ARGOCD_AUTH_TOKEN=$LAB_VIEWER_TOKEN GIT_PASSWORD=$LAB_GITEA_TOKEN "$launcher" review --pull-request 1 \
    --url "$(config_url "$reviewed_repository")" --git-host-kind gitea --ca-file "$LAB_CA"
}

review_argocd() {
  local name
  for name in $(argocd app list --repo "$(config_url "$reviewed_repository")" --output name); do
    argocd app diff "$name" --revision "$reviewed_head" --exit-code=false || return
  done
}

row_review() {
  alternate review prepare_review_run ours argocd
  expect review.ours "3 applications changed ($((reviewed_count - 3)) untouched)"
  expect review.ours 'Posted the review'
  [[ $(grep -c "round: r$reviewed_round$" review.argocd.log) == 3 ]] || die "argocd app diff did not show the three changes."
  report review "Review a change that touches 3 of $reviewed_count Applications" ours argocd
  kubectl delete applications --selector "row=$reviewed_repository" --wait=false >/dev/null
}
