<?xml version='1.1' encoding='UTF-8'?>
<flow-definition plugin="workflow-job@1571.vb_423c255d6d9">
  <keepDependencies>false</keepDependencies>
  <properties/>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition" plugin="workflow-cps@4255.vd9c37f80fd8a_">
    <script>def done = fluxBootstrap url: &apos;https://localhost:14301/ops/paused-flux.git&apos;, path: &apos;clusters/prod&apos;,
    namespace: &apos;paused-flux&apos;, version: &apos;v2.8.8&apos;, manifests: &apos;http://127.0.0.1:25869/&apos;,
    components: [&apos;source-controller&apos;, &apos;kustomize-controller&apos;],
    gitCredentialsId: &apos;paused-git&apos;, pullCredentialsId: &apos;paused-git&apos;,
    kubeconfigCredentialsId: &apos;paused-cluster&apos;, timeout: &apos;800000h&apos;
echo &quot;${done.summary}, then ${done.outcome}&quot;
</script>
    <sandbox>true</sandbox>
  </definition>
  <triggers/>
  <disabled>false</disabled>
</flow-definition>