# A repository, a credential template and a cluster.
- commit:
    README.md: Nothing to deploy.
  manifest: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: shop
      labels: {argocd.argoproj.io/secret-type: repository}
    stringData:
      type: git
      url: git://127.0.0.1:14418/promised-remotes
      name: ${NAME}
    ---
    apiVersion: v1
    kind: Secret
    metadata:
      name: staging
      labels: {argocd.argoproj.io/secret-type: cluster, promised: "${NAME}"}
      annotations: {example.com/region: eu}
    stringData:
      name: promised-staging
      server: https://127.0.0.1:14443
      namespaces: default,promised-${NAME}
      config: |
        {"bearerToken": "${CLUSTER_TOKEN}", "tlsClientConfig": {"insecure": true}}
  run: apply -f in.yaml --var NAME=shop --secret-var CLUSTER_TOKEN
  digest: fddafac7463cdadf0f4a-15f7492d913e5afb4b6d
- run: apply -f in.yaml --var NAME=store --secret-var CLUSTER_TOKEN
  digest: 33560b89f2dbb72759f7-12609e71b07eb8b26cc7
- run: destroy -f in.yaml --var NAME=store --secret-var CLUSTER_TOKEN
  digest: 30211ec180a63e520179-7b97e94c0f38f0c1410c
- manifest: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: organisation
      labels: {argocd.argoproj.io/secret-type: repo-creds}
    stringData:
      url: https://localhost:14300/promised
      username: ${USER}
      password: ${DATABASE}
  run: apply -f in.yaml --var USER=robot --secret-var DATABASE
  digest: 5373369f1b22efb63123-2a2316d4c7dc60665a45
- run: apply -f in.yaml --var USER=reader --secret-var DATABASE
  digest: 524c27e59e8bf049c0bc-d85f08fd9df0d9228246
- run: destroy -f in.yaml --var USER=reader --secret-var DATABASE
  digest: 5d1ac1b747b78f02b81d-ffd2c05ece27213c1c36
