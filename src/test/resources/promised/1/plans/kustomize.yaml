# A Kustomize application whose image another tool writes, and the sync command.
- commit:
    base/kustomization.yaml: "resources: [settings.yaml, extra.yaml, web.yaml]"
    base/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {colour: blue}
    base/extra.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: extra}
    base/web.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: web}
      spec:
        schedule: "0 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: web, image: "registry.example.com/web:1"}]
  manifest: &first |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: promised-kustomize
      labels: {promised: kustomize}
    spec:
      project: default
      destination: {name: in-cluster, namespace: promised-kustomize}
      source:
        repoURL: git://127.0.0.1:14418/promised-kustomize
        targetRevision: HEAD
        path: base
        kustomize:
          images: ["registry.example.com/web:2"]
          commonAnnotations: {env: "${ENV}"}
          patches:
            - target: {kind: ConfigMap, name: settings}
              patch: |-
                - op: add
                  path: /data/size
                  value: large
      ignoreDifferences:
        - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
      syncPolicy:
        syncOptions: [CreateNamespace=true]
  run: apply -f in.yaml --var ENV=staging
  digest: 35cecfcf49bd108c1550-a457cb8be73b228ab103
- run: sync promised-kustomize
  digest: 948a3d44885ef7a429a0-bf00cb2fed2fa03791a2
- run: apply --name promised-kustomize --image registry.example.com/web:3 --sync --wait
  digest: a7e79c14285a143a4b82-4556c550d319e99503d2
- run: apply -f in.yaml --var ENV=prod --ignore /spec/source/kustomize/images --sync --wait --preview
  digest: d4b403eb76ac5d6224f9-f7542cdf8ed1935d3926
- commit:
    base/kustomization.yaml: "resources: [settings.yaml, web.yaml]"
  run: sync --selector promised=kustomize --prune --sync-option ServerSideApply=true
  digest: 592069adb51b00126b44-c74d0e898584453e8a8a
- run: sync promised-kustomize --even-if-synced --resource :ConfigMap:settings
  digest: d4b2714e6be7cb072684-c74d0e898584453e8a8a
- manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: promised-kustomize
      labels: {tier: front}
    spec:
      source:
        kustomize:
          commonLabels: {tier: front}
  run: apply -f in.yaml --merge
  digest: 7da5938c1ad786bba68a-da5b3717446465d95b68
- manifest: *first
  run: destroy -f in.yaml --var ENV=prod --cascade
  digest: d55b1d82a048cb286b52-d0598b4f60666a8bbb7b
