<?xml version='1.1' encoding='UTF-8'?>
<flow-build plugin="workflow-job@1571.vb_423c255d6d9">
  <actions>
    <org.jenkinsci.plugins.workflow.libs.LibrariesAction plugin="pipeline-groovy-lib@787.ve2fef0efdca_6">
      <libraries/>
    </org.jenkinsci.plugins.workflow.libs.LibrariesAction>
    <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction>
      <runs class="java.util.concurrent.CopyOnWriteArrayList">
        <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
          <id>1-fluxBootstrap-apply</id>
          <title>fluxBootstrap apply</title>
          <action></action>
          <outcome>running</outcome>
          <summary></summary>
          <commit></commit>
          <changed>false</changed>
        </io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
      </runs>
    </io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction>
    <com.cloudbees.plugins.credentials.builds.CredentialsParameterBinder plugin="credentials@1480.v2246fd131e83">
      <boundCredentials class="concurrent-hash-map"/>
    </com.cloudbees.plugins.credentials.builds.CredentialsParameterBinder>
  </actions>
  <queueId>1</queueId>
  <timestamp>1798596164409</timestamp>
  <startTime>1798596164505</startTime>
  <duration>0</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <execution class="org.jenkinsci.plugins.workflow.cps.CpsFlowExecution">
    <result>SUCCESS</result>
    <script>def done = fluxBootstrap url: &apos;https://localhost:14301/ops/paused-flux.git&apos;, path: &apos;clusters/prod&apos;,
    namespace: &apos;paused-flux&apos;, version: &apos;v2.8.8&apos;, manifests: &apos;http://127.0.0.1:25869/&apos;,
    components: [&apos;source-controller&apos;, &apos;kustomize-controller&apos;],
    gitCredentialsId: &apos;paused-git&apos;, pullCredentialsId: &apos;paused-git&apos;,
    kubeconfigCredentialsId: &apos;paused-cluster&apos;, timeout: &apos;800000h&apos;
echo &quot;${done.summary}, then ${done.outcome}&quot;
</script>
    <loadedScripts class="linked-hash-map"/>
    <persistedClean>true</persistedClean>
    <durabilityHint>MAX_SURVIVABILITY</durabilityHint>
    <timings class="map">
      <entry>
        <string>flowNode</string>
        <long>167248304</long>
      </entry>
      <entry>
        <string>classLoad</string>
        <long>1657615366</long>
      </entry>
      <entry>
        <string>runQueue</string>
        <long>1318476858</long>
      </entry>
      <entry>
        <string>run</string>
        <long>2016005449</long>
      </entry>
      <entry>
        <string>parse</string>
        <long>2938518821</long>
      </entry>
      <entry>
        <string>saveProgram</string>
        <long>1225889776</long>
      </entry>
    </timings>
    <internalCalls class="sorted-set"/>
    <sandbox>true</sandbox>
    <iota>3</iota>
    <head>1:3</head>
    <start>2</start>
    <done>false</done>
    <resumeBlocked>false</resumeBlocked>
  </execution>
  <completed>false</completed>
  <checkouts class="hudson.util.PersistedList"/>
</flow-build>