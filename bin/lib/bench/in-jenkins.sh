# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# The rows that time steps in a running Jenkins, on its built-in node.

waiting_builds=50

# A job that runs each tool's code in turn, and prints what that took. Jenkins detaches the programs of an sh step, so a
# tool's own processor time is that of the whole machine without the servers, and has one sh step for reading it.
add_timing_job() { # NAME WARM_UP_ROUNDS_OF_THE_FIRST TOOL CODE [TOOL CODE]…
  local name=$1 warm_up=$2
  shift 2
  {
    echo "def used() { sh(script: '$usage $lab', returnStdout: true).tokenize().collect { it.toLong() } }"
    echo "node { dir('$lab/work') { withEnv(['ARGOCD_OPTS=--plaintext', 'ARGOCD_SERVER=$ARGOCD_SERVER']) {"
    echo "for (int round = -$warm_up; round < 0; round++) { $2 }"
    echo "for (int round = 0; round <= $rounds; round++) { def before, after; long start, took"
    while (($#)); do
      echo "before = used(); start = System.currentTimeMillis(); $2"
      echo 'took = System.currentTimeMillis() - start; after = used()'
      echo "echo \"timed $1 \$took \${[0, 1, 2].collect { after[it] - before[it] }.join(' ')}\""
      shift 2
    done
    echo '} } } }'
  } >"$name.groovy"
  add_job "$name" "$name.groovy"
}

run_timing_job() { # NAME
  local tool time
  run_job "$1" >"$1.console.log"
  while read -r _ tool time; do echo "$time" >>"$1.$tool.times"; done < <(grep '^timed ' "$1.console.log")
}

add_deploy_job() { # COUNT
  local names
  names=$(seq -s ' ' -f "deploy$1-%g" "$1")
  applications "deploy$1" "$1" '${GREETING}' >"deploy$1.yaml"
  add_timing_job "deploy$1" $((1 + 10 / $1)) \
    ours "argocdApplication file: 'deploy$1.yaml', vars: [GREETING: \"ours\$round\"], sync: true, wait: true" \
    argocd "sh \"for app in $names; do argocd app set \\\$app -p greeting=theirs\$round; done; \" +
      'argocd app sync $names; argocd app wait $names'"
}

start_bench_jenkins() {
  local number
  add_deploy_job 1
  add_deploy_job 20
  add_promotion_jobs
  give_jenkins_the_git_host
  add_timing_job step 100 ours "argocdApplication file: 'unchanged.yaml'" \
    argocd "sh 'argocd app create -f annotated.yaml --upsert'" kubectl "sh 'kubectl apply -f unchanged.yaml'"
  add_timing_job fluxstep 15 ours "fluxBootstrap url: '$fleet', path: 'clusters/prod', gitCredentialsId: 'fleet-push',
      trustOnFirstUse: true, kubeconfigCredentialsId: 'prod-cluster', version: '$LAB_FLUX_VERSION',
      manifests: '$LAB_FLUX_RELEASES'" flux "sh 'flux bootstrap git --silent ${bootstrap[*]}'"
  echo "argocdSync name: 'stuck-1'" >waiting.groovy
  for number in $(seq "$waiting_builds"); do add_job "waiting$number" waiting.groovy; done
  secret ARGOCD_SERVER "$LAB_ARGOCD"
  secret FLEET_KEY "$(<../openssh/deploy)"
  secret PROD_KUBECONFIG "$(<flux.kubeconfig)"
  jenkins_java_options=()
  start_jenkins "ARGOCD_AUTH_TOKEN=$ARGOCD_AUTH_TOKEN" "KUBECONFIG=$KUBECONFIG"
}

row_deploy() {
  local count
  for count in 1 20; do
    run_timing_job "deploy$count"
    expect "deploy$count.console" "Plan: $count to update"
    report "deploy$count" "Change, sync and wait for $count, in Jenkins" ours argocd
  done
}

row_step() {
  run_timing_job step
  expect step.console 'no changes (200 unchanged)'
  report step "Unchanged apply of 200 Applications, in Jenkins" ours argocd kubectl
}

row_fluxstep() {
  with_flux_controllers run_timing_job fluxstep
  expect fluxstep.console 'Plan: no changes'
  report fluxstep "Unchanged Flux bootstrap over SSH, with the wait, in Jenkins" ours flux
}

# The median of a few thread dumps: all threads, and those that are of our pool or in our code.
count_threads() {
  for _ in 1 2 3 4 5; do
    "${JAVA_HOME:+$JAVA_HOME/bin/}jcmd" "$(<../jenkins.pid)" Thread.print |
      awk -v RS= '/^"/ { all++ } /^"GitOps Apply|gitopsapply/ { ours++ } END { printf "%d ours, of %d\n", ours, all }'
    sleep 1
  done | sort -n | sed -n 3p
}

row_waiting() {
  local number idle
  applications stuck 1 | sed 's/path: web/path: stuck/; /helm:/,/value:/d' >stuck.yaml
  timed prepare ours "$launcher" apply -f stuck.yaml --sync
  idle=$(count_threads)
  for number in $(seq "$waiting_builds"); do post "/job/waiting$number/build?delay=0"; done
  for number in $(seq "$waiting_builds"); do
    await jenkins grep -q 'but Progressing' "../jenkins/jobs/waiting$number/builds/1/log"
  done
  # Jenkins keeps the threads that started the builds for a minute.
  sleep 70
  printf '\n%s\n' "Jenkins' threads"
  printf '  %-20s %s\n' idle "$idle" "$waiting_builds builds waiting" "$(count_threads)"
  for number in $(seq "$waiting_builds"); do post "/job/waiting$number/1/stop"; done
}
