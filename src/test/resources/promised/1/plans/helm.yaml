# A Helm application from its first deploy to its deletion, with variables, promotions and rollbacks.
- commit:
    chart/Chart.yaml: "{apiVersion: v2, name: web, version: 1.0.0}"
    chart/values.yaml: "{greeting: hello, image: {tag: '1'}, replicas: 1, dbPassword: '', database: ''}"
    chart/values-prod.yaml: "greeting: welcome"
    chart/templates/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        greeting: {{ .Values.greeting | quote }}
        tag: {{ .Values.image.tag | quote }}
        replicas: {{ .Values.replicas | quote }}
  manifest: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: promised-helm
      namespace: argocd
      labels: {team: shop, app.kubernetes.io/part-of: storefront}
      annotations: {example.com/runbook: "https://example.com/runbooks/web?env=prod"}
      finalizers: [resources-finalizer.argocd.argoproj.io]
    spec:
      project: default
      revisionHistoryLimit: ${HISTORY}
      info: [{name: Owner, value: "Café team"}]
      destination: {server: "https://kubernetes.default.svc", namespace: promised-helm}
      source:
        repoURL: git://127.0.0.1:14418/promised-helm
        targetRevision: main
        path: chart
        helm:
          releaseName: web
          valueFiles: [values-prod.yaml]
          parameters:
            - {name: image.tag, value: "${TAG}", forceString: true}
            - {name: dbPassword, value: written-in-the-manifest}
            - {name: database, value: "${DATABASE}"}
          valuesObject:
            replicas: !!int ${REPLICAS}
            resources: {limits: {cpu: 0.5, memory: 256Mi}}
            ingress: {enabled: false, hosts: []}
      syncPolicy:
        syncOptions: [CreateNamespace=true]
        retry: {limit: 2, backoff: {duration: 5s, factor: 2, maxDuration: 1m}}
  run: apply -f in.yaml --var TAG=1.10 --var REPLICAS=2 --var HISTORY=5 --secret-var DATABASE --sync --wait
  digest: 3dc4c4786eee9a713ff1-2119124306b73a9d2699
- run: apply -f in.yaml --var TAG=1.10 --var REPLICAS=2 --var HISTORY=5 --secret-var DATABASE --sync --wait
  digest: 29f306ddfcb304f831c1-4f53cda18c2baa0c0354
- run: apply -f in.yaml --var TAG=1.11 --var REPLICAS=3 --var HISTORY=8 --secret-var DATABASE --sync --wait
  digest: 8d514a92073596d45822-f6f61b58d46988c62adc
- commit:
    chart/values-prod.yaml: "greeting: good morning"
  run: apply -f in.yaml --var TAG=1.11 --var REPLICAS=3 --var HISTORY=8 --secret-var DATABASE --sync --sync-prune --wait
  digest: 80b20a7b3d661d879ed8-805d8e3899add1af9222
- run: apply --name promised-helm --helm-set image.tag=2.0 --helm-set greeting=hi --sync --wait --rollback-on-failure
  digest: fa595f0648022a227337-943d3857a67bc2ddbbec
- run: rollback promised-helm
  digest: 15c45f99774b6c8125ba-f814302211e0d9b94606
- run: rollback promised-helm --history-id 0
  digest: 93d61f49bbdf53916969-7b3604251daa928bda34
- run: destroy -f in.yaml --var TAG=1.11 --var REPLICAS=3 --var HISTORY=8 --secret-var DATABASE
  digest: ad2a96a1739a79759fe3-17ea2a2ac0ef85ea5ca4
