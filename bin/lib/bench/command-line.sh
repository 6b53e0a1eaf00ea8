# shellcheck shell=bash disable=SC2154
# The rows that time the command line, with Java's start.

unchanged_ours() { "$launcher" apply -f unchanged.yaml; }
unchanged_argocd() { argocd app create -f annotated.yaml --upsert; }
unchanged_kubectl() { kubectl apply -f unchanged.yaml; }
unchanged_baseline() { "$BASELINE" apply -f unchanged.yaml; }

row_unchanged() {
  local tools=(ours ${BASELINE:+baseline} argocd kubectl)
  alternate unchanged await_class_archive "${tools[@]}"
  expect unchanged.ours 'no changes (200 unchanged)'
  expect unchanged.argocd "'unchanged-200' unchanged"
  expect unchanged.kubectl 'unchanged-200 unchanged'
  report unchanged "Unchanged apply of 200 Applications" "${tools[@]}"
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

plan_in_heap() { GITOPS_APPLY_JAVA_OPTS=-Xmx$1 "$launcher" plan -f "$2"; }

# Each size has the server to itself, so they cannot alternate.
row_scale() {
  local count heap=256m
  for count in 200 2000 10000; do
    [[ $count -le 2000 ]] || heap=512m
    remove_applications
    seed "scale$count" "$count"
    for _ in $(seq 0 "$rounds"); do timed scale "$count" plan_in_heap "$heap" "scale$count.yaml"; done
    expect "scale.$count" "no changes ($count unchanged)"
  done
  applications scale10000 1 >one.yaml
  for _ in $(seq 0 "$rounds"); do timed scale 1 plan_in_heap 256m one.yaml; done
  report scale "Plan 2,000 Applications, 200, 10,000 (with a 512 MB heap, not 256), and one among 10,000" 2000 200 10000 1
}
