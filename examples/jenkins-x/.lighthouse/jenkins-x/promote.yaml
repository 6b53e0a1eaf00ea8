# For a release tag: commits that image to the config repository, and reverts the commit if it does not become healthy.
apiVersion: tekton.dev/v1beta1
kind: PipelineRun
metadata:
  name: promote
spec:
  serviceAccountName: tekton-bot
  # Longer than the command's own timeout, so that the command ends first and says why.
  timeout: 20m
  pipelineSpec:
    tasks:
      - name: promote
        taskSpec:
          steps:
            - name: promote
              image: registry.example.com/gitops-apply:latest
              envFrom:
                - secretRef:
                    name: gitops-promote
              script: |
                #!/bin/sh
                exec gitops-apply promote web-staging --image "registry.example.com/shop/web:$PULL_BASE_REF" \
                  --git-host https://git.example.com/shop --revert-on-failure --timeout 15m --report-dir /tmp/report
