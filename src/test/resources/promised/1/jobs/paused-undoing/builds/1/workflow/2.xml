<?xml version='1.1' encoding='UTF-8'?>
<Tag plugin="workflow-support@1010.vb_b_39488a_9841">
  <node class="org.jenkinsci.plugins.workflow.graph.FlowStartNode" plugin="workflow-api@1398.v67030756d3fb_">
    <parentIds/>
    <id>2</id>
  </node>
  <actions>
    <wf.a.TimingAction plugin="workflow-api@1398.v67030756d3fb_">
      <startTime>1798596190279</startTime>
    </wf.a.TimingAction>
  </actions>
</Tag>