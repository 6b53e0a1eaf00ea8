<?xml version='1.1' encoding='UTF-8'?>
<Tag plugin="workflow-support@1010.vb_b_39488a_9841">
  <node class="cps.n.StepAtomNode" plugin="workflow-cps@4255.vd9c37f80fd8a_">
    <parentIds>
      <string>2</string>
    </parentIds>
    <id>3</id>
    <descriptorId>io.jenkins.plugins.gitopsapply.jenkins.steps.RollbackStep</descriptorId>
  </node>
  <actions>
    <cps.a.ArgumentsActionImpl plugin="workflow-cps@4255.vd9c37f80fd8a_">
      <arguments>
        <entry>
          <string>name</string>
          <string>paused-rollback</string>
        </entry>
        <entry>
          <string>server</string>
          <string>lab</string>
        </entry>
        <entry>
          <string>timeout</string>
          <string>800000h</string>
        </entry>
      </arguments>
      <sensitiveVariables/>
      <isUnmodifiedBySanitization>true</isUnmodifiedBySanitization>
    </cps.a.ArgumentsActionImpl>
    <wf.a.TimingAction plugin="workflow-api@1398.v67030756d3fb_">
      <startTime>1798596190525</startTime>
    </wf.a.TimingAction>
    <s.a.LogStorageAction/>
  </actions>
</Tag>