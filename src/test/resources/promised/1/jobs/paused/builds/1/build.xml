<?xml version='1.1' encoding='UTF-8'?>
<flow-build plugin="workflow-job@1571.vb_423c255d6d9">
  <actions>
    <org.jenkinsci.plugins.workflow.libs.LibrariesAction plugin="pipeline-groovy-lib@787.ve2fef0efdca_6">
      <libraries/>
    </org.jenkinsci.plugins.workflow.libs.LibrariesAction>
    <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction>
      <runs class="java.util.concurrent.CopyOnWriteArrayList">
        <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
          <id>1-argocdApplication-plan-destroy</id>
          <title>argocdApplication plan-destroy</title>
          <action>plan-destroy</action>
          <outcome>succeeded</outcome>
          <summary>1 to delete</summary>
          <commit></commit>
          <changed>true</changed>
        </io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
        <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
          <id>2-argocdApplication-destroy</id>
          <title>argocdApplication destroy</title>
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
  <queueId>2</queueId>
  <timestamp>1798213957504</timestamp>
  <startTime>1798213957506</startTime>
  <duration>0</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <execution class="org.jenkinsci.plugins.workflow.cps.CpsFlowExecution">
    <result>SUCCESS</result>
    <script>def plan = argocdApplication name: &apos;long-gone&apos;, server: &apos;lab&apos;, action: &apos;plan-destroy&apos;
def done = argocdApplication name: &apos;long-gone&apos;, server: &apos;lab&apos;, action: &apos;destroy&apos;, expectPlan: plan.digest, timeout: &apos;800000h&apos;
echo &quot;planned ${plan.summary}, then ${done.outcome}&quot;
</script>
    <loadedScripts class="linked-hash-map"/>
    <durabilityHint>MAX_SURVIVABILITY</durabilityHint>
    <timings class="map">
      <entry>
        <string>flowNode</string>
        <long>51505995</long>
      </entry>
      <entry>
        <string>classLoad</string>
        <long>566050271</long>
      </entry>
      <entry>
        <string>runQueue</string>
        <long>560981789</long>
      </entry>
      <entry>
        <string>run</string>
        <long>729841891</long>
      </entry>
      <entry>
        <string>parse</string>
        <long>800834132</long>
      </entry>
      <entry>
        <string>saveProgram</string>
        <long>473953477</long>
      </entry>
    </timings>
    <internalCalls class="sorted-set"/>
    <sandbox>true</sandbox>
    <iota>4</iota>
    <head>1:4</head>
    <start>2</start>
    <done>false</done>
    <resumeBlocked>false</resumeBlocked>
  </execution>
  <completed>false</completed>
  <checkouts class="hudson.util.PersistedList"/>
</flow-build>