# An application with several sources, and one that auto-syncs a fixed commit.
- commit:
    chart/Chart.yaml: "{apiVersion: v2, name: api, version: 1.0.0}"
    chart/templates/api.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: api}
      data: {level: {{ .Values.level | quote }}}
    env/prod.yaml: "level: info"
    plain/flags.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: flags}
    plain/notes.txt.yaml: "not a manifest"
    pinned/banner.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: banner}
  manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: promised-sources}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: promised-sources}
      sources:
        - name: chart
          repoURL: &repository git://127.0.0.1:14418/promised-sources
          targetRevision: main
          path: chart
          helm:
            valueFiles: [$values/env/prod.yaml]
            values: |
              # Overridden in Git.
              podAnnotations:
                scrape: "true"
        - {name: values, repoURL: *repository, targetRevision: main, ref: values}
        - name: plain
          repoURL: *repository
          targetRevision: main
          path: plain
          directory: {exclude: "*.txt.yaml", recurse: false}
      syncPolicy: {syncOptions: [CreateNamespace=true]}
  run: apply -f in.yaml --sync --wait
  digest: e8db43704cf6162a189b-f946934e2f36b6d74ffb
- commit:
    env/prod.yaml: "level: debug"
  run: apply -f in.yaml --sync --wait
  digest: 2cbd12e83e06c7e4ffcf-c3186b431481fdc35de9
- run: apply --name promised-sources --source-name chart --helm-set level=warn --sync --wait
  digest: 25126e429ba46d624f1a-f07d145a4988681dbb2f
- run: rollback promised-sources
  digest: 70690eb0f110ed2ec159-2e4ac72156c51a4d36ce
- run: destroy -f in.yaml --cascade=false
  digest: 7635bf64dff35cdabc0e-6fae8259dc36c9ff16ad
- manifest: |
    {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "promised-pinned"},
     "spec": {"destination": {"server": "https://kubernetes.default.svc", "namespace": "promised-sources"},
              "source": {"repoURL": "git://127.0.0.1:14418/promised-sources", "path": "pinned", "targetRevision": "40790c303c83bb6ef42dc31063c99e02e38564d3"},
              "syncPolicy": {"automated": {"prune": true, "selfHeal": true}}}}
  run: apply -f in.yaml --sync --wait
  digest: 58f3a505f86f189d5536-ddd9405a97e13db2dd1c
- run: apply -f in.yaml --wait
  digest: 7be24f6d8a820a4b2f88-4f53cda18c2baa0c0354
