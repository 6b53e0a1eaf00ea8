<?xml version='1.1' encoding='UTF-8'?>
<flow-build plugin="workflow-job@1571.vb_423c255d6d9">
  <actions>
    <org.jenkinsci.plugins.workflow.libs.LibrariesAction plugin="pipeline-groovy-lib@787.ve2fef0efdca_6">
      <libraries/>
    </org.jenkinsci.plugins.workflow.libs.LibrariesAction>
    <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction>
      <runs class="java.util.concurrent.CopyOnWriteArrayList">
        <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
          <id>1-argocdRollback-apply</id>
          <title>argocdRollback apply</title>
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
  <queueId>4</queueId>
  <timestamp>1798596189347</timestamp>
  <startTime>1798596189357</startTime>
  <duration>0</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <execution class="org.jenkinsci.plugins.workflow.cps.CpsFlowExecution">
    <result>SUCCESS</result>
    <script>def done = argocdRollback server: &apos;lab&apos;, name: &apos;paused-rollback&apos;, timeout: &apos;800000h&apos;
echo &quot;${done.summary}, then ${done.outcome}&quot;
</script>
    <loadedScripts class="linked-hash-map"/>
    <persistedClean>true</persistedClean>
    <durabilityHint>MAX_SURVIVABILITY</durabilityHint>
    <timings class="map">
      <entry>
        <string>flowNode</string>
        <long>192387673</long>
      </entry>
      <entry>
        <string>classLoad</string>
        <long>224205550</long>
      </entry>
      <entry>
        <string>runQueue</string>
        <long>479122208</long>
      </entry>
      <entry>
        <string>run</string>
        <long>891058504</long>
      </entry>
      <entry>
        <string>parse</string>
        <long>756832951</long>
      </entry>
      <entry>
        <string>saveProgram</string>
        <long>421103564</long>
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