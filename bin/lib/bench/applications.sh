# shellcheck shell=bash disable=SC2154
# The Applications that are timed. Each deploys the example chart under a name of its own.

publish_chart() {
  git init --quiet --initial-branch=main ../git/bench
  cp -r "$root/examples/web" ../git/bench
  sed -i 's/^  name: .*/  name: {{ .Release.Name }}/' ../git/bench/web/templates/*
  mkdir ../git/bench/stuck
  kubectl create deployment stuck --image none --dry-run=client -o yaml >../git/bench/stuck/deployment.yaml
  git -C ../git/bench add --all
  git -C ../git/bench -c user.name=Bench -c user.email=bench@example.com commit --quiet --message 'Add the chart'
}

applications() { # STEM COUNT [GREETING [STATUS]]
  local number
  for number in $(seq "$2"); do
    cat <<YAML
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: $1-$number
  labels:
    row: $1
spec:
  project: default
  source:
    repoURL: $LAB_GIT/bench
    targetRevision: main
    path: web
    helm:
      parameters:
        - name: greeting
          value: ${3:-Hello}
  destination:
    server: https://kubernetes.default.svc
    namespace: default
YAML
    [[ -z ${4:-} ]] || echo "status: $4"
  done
}

# Others get the status of this one, so that lists are as large as with a controller at work.
deploy_sample() {
  applications sample 1 >sample.yaml
  timed sample ours "$launcher" apply -f sample.yaml --sync --wait
  status=$(kubectl get application sample-1 -o 'jsonpath={.status}')
}

remove_applications() {
  kubectl delete --raw /apis/argoproj.io/v1alpha1/namespaces/argocd/applications >/dev/null
  # Lets Argo CD's cache, and its rate limit towards Kubernetes, recover.
  sleep 3
}

# Makes them live, with a status, and writes them to STEM.yaml.
seed() { # STEM COUNT
  applications "$1" "$2" Hello "$status" | kubectl create --validate=false -f - >/dev/null
  applications "$1" "$2" >"$1.yaml"
}

# The argocd program would write whatever has annotations that its file lacks, so its file gets those of the others.
prepare_unchanged() {
  remove_applications
  seed unchanged 200
  timed prepare kubectl kubectl apply -f unchanged.yaml
  timed prepare ours "$launcher" apply -f unchanged.yaml
  local object='kind: Application{"\n"}spec: {.spec}{"\n"}metadata:{"\n"}  name: {.metadata.name}{"\n"}'
  object+='  labels: {.metadata.labels}{"\n"}  annotations: {.metadata.annotations}{"\n"}'
  kubectl get applications -o "jsonpath={range .items[*]}---{\"\\n\"}$object{end}" >annotated.yaml
}
