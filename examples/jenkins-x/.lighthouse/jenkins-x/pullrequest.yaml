# Shows what merging would change, down to the Kubernetes resources. Its token can only read.
apiVersion: tekton.dev/v1beta1
kind: PipelineRun
metadata:
  name: pullrequest
spec:
  serviceAccountName: tekton-bot
  # Longer than the command's own timeout, so that the command ends first and says why.
  timeout: 10m
  pipelineSpec:
    tasks:
      - name: plan
        taskSpec:
          stepTemplate:
            workingDir: /workspace/source
          steps:
            - image: uses:jenkins-x/jx3-pipeline-catalog/tasks/git-clone/git-clone-pr.yaml@versionStream
            - name: plan
              image: registry.example.com/gitops-apply:latest
              envFrom:
                - secretRef:
                    name: argocd-plan
              script: |
                #!/bin/sh
                exec gitops-apply plan --file argocd --var REPO_URL="$REPO_URL" --var REVISION="$PULL_PULL_SHA" \
                  --sync --sync-prune --preview --timeout 5m --report-dir /tmp/report
