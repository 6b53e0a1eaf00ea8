# The commits of git://127.0.0.1:14419/paused, oldest first.
- chart/Chart.yaml: "{apiVersion: v2, name: web, version: 1.0.0}"
  chart/values.yaml: "{tag: '1', limit: 5, broken: false}"
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: "example:{{ .Values.tag }}"}]}
  chart/templates/broken.yaml: |
    {{ if .Values.broken }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: broken}
    data: {"not a key": ""}
    {{ end }}
- chart/values.yaml: "{tag: '2', limit: 5, broken: false}"
