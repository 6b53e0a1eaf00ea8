<?xml version='1.1' encoding='UTF-8'?>
<flow-definition plugin="workflow-job@1571.vb_423c255d6d9">
  <keepDependencies>false</keepDependencies>
  <properties/>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition" plugin="workflow-cps@4255.vd9c37f80fd8a_">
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
    <sandbox>true</sandbox>
  </definition>
  <triggers/>
  <disabled>false</disabled>
</flow-definition>