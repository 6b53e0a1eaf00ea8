apiVersion: v1
kind: Namespace
metadata: {name: flux-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: source-controller, namespace: flux-system, annotations: {tier: core}}
imagePullSecrets: [{name: old}]
---
apiVersion: v1
kind: Service
metadata: {name: source-controller, namespace: flux-system}
spec:
  ports: [{name: http, port: 80, protocol: TCP}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: source-controller, namespace: flux-system, labels: {part-of: flux, role: source}}
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: manager
          image: ghcr.io/fluxcd/source-controller:v1.8.5
          args: [--a, --b]
          env: [{name: ONE, value: '1'}, {name: TWO, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          ports: [{containerPort: 9090, name: http, protocol: TCP}, {containerPort: 8080, name: metrics, protocol: TCP}]
          resources: {limits: {cpu: 1000m, memory: 1Gi}}
          volumeMounts: [{mountPath: /data, name: data}, {mountPath: /tmp, name: tmp}]
      securityContext: {fsGroup: 1337}
      tolerations: [{key: old, operator: Exists}]
      volumes: [{name: data, emptyDir: {}}, {name: tmp, emptyDir: {}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: helm-controller, namespace: flux-system, labels: {part-of: flux}}
spec:
  template:
    spec:
      containers: [{name: manager, image: 'localhost:5000/helm-controller:v1.5.5', args: [--a]}]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec:
  ref: {branch: main}
  include: [{repository: {name: one}}]
