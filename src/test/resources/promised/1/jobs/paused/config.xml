<?xml version='1.1' encoding='UTF-8'?>
<flow-definition plugin="workflow-job@1571.vb_423c255d6d9">
  <keepDependencies>false</keepDependencies>
  <properties/>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition" plugin="workflow-cps@4255.vd9c37f80fd8a_">
    <script>def plan = argocdApplication name: &apos;long-gone&apos;, server: &apos;lab&apos;, action: &apos;plan-destroy&apos;
def done = argocdApplication name: &apos;long-gone&apos;, server: &apos;lab&apos;, action: &apos;destroy&apos;, expectPlan: plan.digest, timeout: &apos;800000h&apos;
echo &quot;planned ${plan.summary}, then ${done.outcome}&quot;
</script>
    <sandbox>true</sandbox>
  </definition>
  <triggers/>
  <disabled>false</disabled>
</flow-definition>