# shellcheck shell=bash disable=SC2154
# The Flux that is timed. No Pod can run here, so the tests' stand-in plays its controllers.

build_flux_controllers() {
  mvn --batch-mode --quiet --file "$root/cli/pom.xml" test-compile dependency:build-classpath \
    -Dmdep.outputFile=target/test.classpath || die "The tests could not be built." "See Maven's message above."
}

with_flux_controllers() { # COMMAND…
  local built=$root/cli/target
  start flux-controllers "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 \
    -cp "$built/classes:$built/test-classes:$(<"$built/test.classpath")" \
    io.jenkins.plugins.gitopsapply.lab.FluxControllers flux-system
  "$@"
  stop flux-controllers
}

describe_fleet() {
  fleet=$LAB_SSH$lab/openssh/fleet.git
  bootstrap=(--url "$fleet" --branch main --path clusters/prod --private-key-file ../openssh/deploy
    --kubeconfig flux.kubeconfig)
}

install_flux() {
  git init --quiet --bare --initial-branch=main ../openssh/fleet.git
  with_flux_controllers timed prepare flux flux bootstrap git --silent "${bootstrap[@]}"
}
