# shellcheck shell=bash disable=SC2154
# The rows that time the command line, with Java's start.

unchanged_ours() { "$launcher" apply -f unchanged.yaml; }
unchanged_argocd() { argocd app create -f annotated.yaml --upsert; }
unchanged_kubectl() { kubectl apply -f unchanged.yaml; }

row_unchanged() {
  alternate unchanged : ours argocd kubectl
  expect unchanged.ours 'no changes (200 unchanged)'
  expect unchanged.argocd "'unchanged-200' unchanged"
  expect unchanged.kubectl 'unchanged-200 unchanged'
  report unchanged "Unchanged apply of 200 Applications" ours argocd kubectl
}

create_ours() { "$launcher" apply -f create.yaml; }
create_argocd() { argocd app create -f create.yaml; }

# Argo CD renders each new application, unless it still has the same manifests in its cache.
prepare_create() {
  remove_applications
  applications create 200 "Hello at $SECONDS" >create.yaml
}

row_create() {
  alternate create prepare_create ours argocd
  expect create.ours '200 to create'
  expect create.argocd "'create-200' created"
  report create "Create 200 Applications" ours argocd
}

flux_ours() {
  "$launcher" flux apply "${bootstrap[@]}" --trust-on-first-use \
    --version "$LAB_FLUX_VERSION" --manifests "$LAB_FLUX_RELEASES"
}
flux_flux() { flux bootstrap git --silent "${bootstrap[@]}"; }

row_flux() {
  with_flux_controllers timed prepare ours flux_ours
  await_class_archive
  with_flux_controllers alternate flux : ours flux
  expect flux.ours 'Plan: no changes'
  expect flux.flux 'component manifests are up to date'
  report flux "Unchanged Flux bootstrap over SSH, with the wait" ours flux
}

plan_in_small_heap() { GITOPS_APPLY_JAVA_OPTS=-Xmx256m "$launcher" plan -f "$1"; }

# Each size has the server to itself, so they cannot alternate.
row_scale() {
  local count
  for count in 200 2000; do
    remove_applications
    seed "scale$count" "$count"
    for _ in $(seq 0 "$rounds"); do timed scale "$count" plan_in_small_heap "scale$count.yaml"; done
    expect "scale.$count" "no changes ($count unchanged)"
  done
  applications scale2000 1 >one.yaml
  for _ in $(seq 0 "$rounds"); do timed scale 1 plan_in_small_heap one.yaml; done
  report scale "Plan with a 256 MB heap: 200 Applications, 2,000, and one among 2,000" 200 2000 1
}
