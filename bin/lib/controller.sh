# shellcheck shell=bash disable=SC2154
# A real Jenkins with the packaged plugin, configured as code, on loopback and off the internet.

# This starts sooner; a benchmark wants the JVM as it is in production.
jenkins_java_options=(-XX:TieredStopAtLevel=1)

build_plugin() {
  echo "Building the plugin..."
  mvn --batch-mode --quiet --file "$root/pom.xml" -Dmaven.test.skip package hpi:resolve-test-dependencies \
    dependency:copy-dependencies -DincludeTypes=executable-war,war -Dmdep.stripVersion "-DoutputDirectory=$lab" ||
    die "The plugin could not be built." "See Maven's message above."
}

# add_job NAME JENKINSFILE: its workspace starts with a copy of examples/, as a checkout would leave it.
add_job() {
  mkdir -p "$lab/jenkins/jobs/$1" "$lab/jenkins/workspace"
  cp -r "$root/examples" "$lab/jenkins/workspace/$1"
  cat >"$lab/jenkins/jobs/$1/config.xml" <<XML
<flow-definition>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition">
    <script><![CDATA[$(<"$2")]]></script>
    <sandbox>true</sandbox>
  </definition>
</flow-definition>
XML
}

secret() { # NAME VALUE
  mkdir -p "$lab/secrets"
  printf %s "$2" >"$lab/secrets/$1"
}

start_jenkins() { # NAME=VALUE… for the builds' environment
  local port plugin variable
  port=$(free_port)
  jenkins=http://127.0.0.1:$port
  mkdir -p "$lab/jenkins/plugins" "$lab/casc"
  # Jenkins warns of each installed plugin whose file is not named .jpi.
  for plugin in "$root"/target/test-classes/test-dependencies/*.hpi "$root/target/gitops-apply.hpi"; do
    cp "$plugin" "$lab/jenkins/plugins/$(basename "$plugin" .hpi).jpi"
  done
  cp "$root"/examples/jenkins*.yaml "$lab/casc"
  echo "unclassified: {location: {url: '$jenkins/'}}" >"$lab/casc/location.yaml"
  {
    printf 'jenkins:\n  globalNodeProperties:\n  - envVars:\n      env:\n'
    for variable in "$@"; do
      secret "${variable%%=*}" "${variable#*=}"
      echo "      - {key: ${variable%%=*}, value: '\${${variable%%=*}}'}"
    done
  } >"$lab/casc/environment.yaml"
  echo "Starting Jenkins..."
  start jenkins env -i "PATH=$PATH" "HOME=$lab/home" LANG=C.UTF-8 "JENKINS_HOME=$lab/jenkins" \
    "CASC_JENKINS_CONFIG=$lab/casc" "SECRETS=$lab/secrets" \
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" "${jenkins_java_options[@]}" "-Djava.io.tmpdir=$lab/tmp" \
    "-Djenkins.model.Jenkins.workspacesDir=$lab/jenkins/workspace/\${ITEM_FULL_NAME}" \
    -Djenkins.install.runSetupWizard=false -Djenkins.model.Jenkins.slaveAgentPort=-1 \
    -Dhudson.model.UsageStatistics.disabled=true -Dhudson.model.UpdateCenter.never=true \
    -Dhudson.model.UpdateCenter.updateCenterUrl=file:/no-update-site/ -Dhudson.model.DownloadService.never=true \
    "-Dhudson.model.DownloadService\$Downloadable.defaultInterval=9000000000000" \
    -jar "$lab/jenkins-war.war" --httpListenAddress=127.0.0.1 "--httpPort=$port"
  await jenkins web /api/json
}

web() { # PATH CURL_OPTION…
  curl --silent --fail --noproxy '*' --cookie "$lab/cookies" --cookie-jar "$lab/cookies" "$jenkins$1" "${@:2}"
}

post() { # PATH
  web "$1" --request POST --header "$(web '/crumbIssuer/api/xml?xpath=concat(//crumbRequestField,":",//crumb)')"
}

# run_job NAME [RESULT PARAMETER=VALUE] shows a new build's console, and fails unless the build has that result (SUCCESS).
run_job() {
  local number
  number=$(web "/job/$1/api/xml?tree=nextBuildNumber" | sed -E 's/.*<nextBuildNumber>([0-9]+).*/\1/')
  post "/job/$1/build${3:+WithParameters}?delay=0${3:+&$3}"
  until [[ $(web "/job/$1/$number/api/xml?tree=building") == *'<building>false'* ]]; do
    kill -0 "$(<"$lab/jenkins.pid")" || die "Jenkins has stopped. Its log ends:" "$(tail -n 15 "$lab/jenkins.log")"
    sleep 0.5
  done
  web "/job/$1/$number/consoleText" | grep -v '^\[Pipeline\]'
  [[ $(web "/job/$1/$number/api/xml?tree=result") == *"${2:-SUCCESS}"* ]] ||
    die "The build of $1 did not end with ${2:-SUCCESS}. Its console ends:" "$(web "/job/$1/$number/consoleText" | tail -n 15)"
}
