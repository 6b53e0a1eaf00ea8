# Deploys the merged commit, and puts the earlier one back if it does not become healthy.
apiVersion: tekton.dev/v1beta1
kind: PipelineRun
metadata:
  name: release
spec:
  serviceAccountName: tekton-bot
  # Longer than the command's own timeout, so that the command ends first and says why.
  timeout: 20m
  pipelineSpec:
    tasks:
      - name: apply
        taskSpec:
          stepTemplate:
            workingDir: /workspace/source
          steps:
            - image: uses:jenkins-x/jx3-pipeline-catalog/tasks/git-clone/git-clone.yaml@versionStream
            - name: apply
              image: registry.example.com/gitops-apply:latest
              envFrom:
                - secretRef:
                    name: argocd-apply
              script: |
                #!/bin/sh
                exec gitops-apply apply --file argocd --var REPO_URL="$REPO_URL" --var REVISION="$PULL_BASE_SHA" \
                  --sync --sync-prune --wait --rollback-on-failure --terminate --timeout 15m --report-dir /tmp/report
