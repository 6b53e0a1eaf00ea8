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
  <queueId>3</queueId>
  <timestamp>1798596189286</timestamp>
  <startTime>1798596189304</startTime>
  <duration>0</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <execution class="org.jenkinsci.plugins.workflow.cps.CpsFlowExecution">
    <result>SUCCESS</result>
    <script>def done = argocdApplication server: &apos;lab&apos;, secretVars: [DATABASE: &apos;paused-database&apos;], sync: true, wait: true, timeout: &apos;800000h&apos;,
    vars: [GREETING: &apos;hello&apos;], ignore: [&apos;spec.revisionHistoryLimit&apos;], yaml: &apos;&apos;&apos;
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: paused-deploy, namespace: argocd}
spec:
  project: default
  destination: {server: &quot;https://kubernetes.default.svc&quot;, namespace: paused-deploy}
  source:
    repoURL: git://127.0.0.1:14419/paused
    targetRevision: main
    path: chart
    helm:
      parameters:
        - {name: dbPassword, value: written-in-the-manifest}
        - {name: database, value: &quot;${DATABASE}&quot;}
        - {name: greeting, value: &quot;${GREETING}&quot;, forceString: false}
      values: |
        cache:
          password: in-a-text-block
        automountServiceAccountToken: false
        args: [--password=in-an-argument]
      valuesObject:
        limit: null
        weight: 1.0
        apiToken: under-a-secret-name
        automountServiceAccountToken: false
        endpoint: https://db.example.com/shop?password=in-a-url
  info: [{name: Owner, value: Shop team}]
  revisionHistoryLimit: 5
&apos;&apos;&apos;
echo &quot;${done.summary}, then ${done.outcome}&quot;
</script>
    <loadedScripts class="linked-hash-map"/>
    <persistedClean>true</persistedClean>
    <durabilityHint>MAX_SURVIVABILITY</durabilityHint>
    <timings class="map">
      <entry>
        <string>flowNode</string>
        <long>225084795</long>
      </entry>
      <entry>
        <string>classLoad</string>
        <long>125490591</long>
      </entry>
      <entry>
        <string>runQueue</string>
        <long>487775124</long>
      </entry>
      <entry>
        <string>run</string>
        <long>802214869</long>
      </entry>
      <entry>
        <string>parse</string>
        <long>904637785</long>
      </entry>
      <entry>
        <string>saveProgram</string>
        <long>424097489</long>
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