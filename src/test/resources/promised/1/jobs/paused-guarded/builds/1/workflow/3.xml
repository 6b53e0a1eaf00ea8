<?xml version='1.1' encoding='UTF-8'?>
<Tag plugin="workflow-support@1010.vb_b_39488a_9841">
  <node class="cps.n.StepAtomNode" plugin="workflow-cps@4255.vd9c37f80fd8a_">
    <parentIds>
      <string>2</string>
    </parentIds>
    <id>3</id>
    <descriptorId>io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep</descriptorId>
  </node>
  <actions>
    <cps.a.ArgumentsActionImpl plugin="workflow-cps@4255.vd9c37f80fd8a_">
      <arguments>
        <entry>
          <string>server</string>
          <string>lab</string>
        </entry>
        <entry>
          <string>secretVars</string>
          <linked-hash-map>
            <entry>
              <string>DATABASE</string>
              <string>paused-database</string>
            </entry>
          </linked-hash-map>
        </entry>
        <entry>
          <string>wait</string>
          <boolean>true</boolean>
        </entry>
        <entry>
          <string>rollbackOnFailure</string>
          <boolean>true</boolean>
        </entry>
        <entry>
          <string>sync</string>
          <boolean>true</boolean>
        </entry>
        <entry>
          <string>timeout</string>
          <string>800000h</string>
        </entry>
        <entry>
          <string>yaml</string>
          <string>
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: paused-guarded, namespace: argocd}
spec:
  project: default
  destination: {server: &quot;https://kubernetes.default.svc&quot;, namespace: paused-guarded}
  source:
    repoURL: git://127.0.0.1:14419/paused
    targetRevision: main
    path: chart
    helm:
      parameters:
        - {name: dbPassword, value: written-in-the-manifest}
        - {name: database, value: &quot;${DATABASE}&quot;}
</string>
        </entry>
      </arguments>
      <sensitiveVariables/>
      <isUnmodifiedBySanitization>true</isUnmodifiedBySanitization>
    </cps.a.ArgumentsActionImpl>
    <wf.a.TimingAction plugin="workflow-api@1398.v67030756d3fb_">
      <startTime>1798596190504</startTime>
    </wf.a.TimingAction>
    <s.a.LogStorageAction/>
  </actions>
</Tag>