# A Flux bootstrap over HTTPS. The first command installs a neighbour, so that Flux's definitions are always there.
- prepare: flux apply -n promised-neighbour --branch neighbour --path clusters/other
- run: flux apply -n promised-flux --path clusters/prod --interval 5m
  digest: 898a1ce7a39237de3b89-6ed44c857ae1280025cb
- run: flux apply -n promised-flux --path clusters/prod --interval 5m
  digest: 898a1ce7a39237de3b89-4f53cda18c2baa0c0354
- manifest: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    resources: [gotk-components.yaml, gotk-sync.yaml]
    patches:
      - target: {kind: Deployment, name: kustomize-controller}
        patch: |
          - op: add
            path: /spec/template/spec/containers/0/args/-
            value: --concurrent=8
  run: flux apply -n promised-flux --path clusters/prod --interval 10m --toleration-keys gpu --kustomization-override in.yaml
  digest: 0d6b8ca81108331b031b-dd013fb6bcf1fefc3407
- run: flux apply -n promised-flux --path clusters/prod --interval 10m --toleration-keys gpu --log-level debug --review-branch review
  digest: d452c02bce5c34190135-2bb4bc75c7ce87290602
- run: flux destroy -n promised-flux --path clusters/prod --keep-namespace
  digest: 25b2419237c41aa75fc0-a788830a988f058b1a59
