<?xml version='1.1' encoding='UTF-8'?>
<flow-build plugin="workflow-job@1571.vb_423c255d6d9">
  <actions>
    <org.jenkinsci.plugins.workflow.libs.LibrariesAction plugin="pipeline-groovy-lib@787.ve2fef0efdca_6">
      <libraries/>
    </org.jenkinsci.plugins.workflow.libs.LibrariesAction>
    <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction>
      <runs class="java.util.concurrent.CopyOnWriteArrayList">
        <io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry>
          <id>1-argocdApplication-apply</id>
          <title>argocdApplication apply</title>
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
  <queueId>6</queueId>
  <timestamp>1798596189617</timestamp>
  <startTime>1798596189647</startTime>
  <duration>0</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <execution class="org.jenkinsci.plugins.workflow.cps.CpsFlowExecution">
    <result>SUCCESS</result>
    <script>argocdApplication server: &apos;lab&apos;, secretVars: [DATABASE: &apos;paused-database&apos;], sync: true, wait: true, timeout: &apos;800000h&apos;,
    rollbackOnFailure: true, yaml: &apos;&apos;&apos;
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: paused-undoing, namespace: argocd}
spec:
  project: default
  destination: {server: &quot;https://kubernetes.default.svc&quot;, namespace: paused-undoing}
  source:
    repoURL: git://127.0.0.1:14419/paused
    targetRevision: main
    path: chart
    helm:
      parameters:
        - {name: dbPassword, value: written-in-the-manifest}
        - {name: database, value: &quot;${DATABASE}&quot;}
        - {name: broken, value: &quot;true&quot;}
&apos;&apos;&apos;
</script>
    <loadedScripts class="linked-hash-map"/>
    <persistedClean>true</persistedClean>
    <durabilityHint>MAX_SURVIVABILITY</durabilityHint>
    <timings class="map">
      <entry>
        <string>flowNode</string>
        <long>128566870</long>
      </entry>
      <entry>
        <string>classLoad</string>
        <long>33507152</long>
      </entry>
      <entry>
        <string>runQueue</string>
        <long>353144731</long>
      </entry>
      <entry>
        <string>run</string>
        <long>792170235</long>
      </entry>
      <entry>
        <string>parse</string>
        <long>507649600</long>
      </entry>
      <entry>
        <string>saveProgram</string>
        <long>445090263</long>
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