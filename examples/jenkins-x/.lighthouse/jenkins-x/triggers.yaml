apiVersion: config.lighthouse.jenkins-x.io/v1alpha1
kind: TriggerConfig
spec:
  presubmits:
    - name: plan
      context: plan
      always_run: true
      source: pullrequest.yaml
  postsubmits:
    - name: apply
      context: apply
      source: release.yaml
      branches:
        - ^main$
    - name: promote
      context: promote
      source: promote.yaml
      branches:
        - ^v\d+\.\d+\.\d+$
