# Nothing here is secret.

# Selectors and switches
- clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster, external-secrets-tier: premium}}}
- labels: {argocd.argoproj.io/secret-type: repository}
- automountServiceAccountToken: false
- parameters: [{name: serviceAccount.automountServiceAccountToken, value: 'false'}]
- values: 'automountServiceAccountToken: False'
- args: [--enable-secrets=true, --password-stdin, registry, --token-file, /tmp/token, --secret-name=database]
- auth: {tokenUrl: 'https://example.com/token', tokenExpiration: 24hours, passwordPolicy: strong, maxTokens: 4096}
- external-secrets: {replicaCount: 2, image: {tag: v0.10.1}}

# References
- password: '{{dbPassword}}'
- password: '{{ .values.user }}:{{ index .values "db-password" | quote }}'
- password: '{{`{{ .password }}`}}'
- password: ${DB_PASSWORD}
- password: $(DB_PASSWORD)
- clientSecret: $oidc.keycloak.clientSecret
- token: $slack-token
- password: <path:secret/data/db#password>
- password: vault:secret/data/db#password
- password: ref+awssecrets://db/password
- credentials: /var/run/secrets/google/key.json
- url: postgres://app:${DB_PASSWORD}@db/app?token=$TOKEN
- url: 'https://{{ .user }}:{{ .password }}@example.com/?token={{ .token }}'
- command: run --password={{ .password }} --token "$TOKEN"
- values: |
    {{- if .db }}
    password: {{ .db.password | quote }}
    {{- end }}
    # existingSecret: database
    # imagePullSecrets: []
    # Set the admin password: see the manual
- {kind: Secret, stringData: {password: '{{ .password }}'}}
- auth: {existingSecret: database, secretKeys: {adminPasswordKey: password, userPasswordKey: user-password}}
- parameters: [{name: auth.secretKeys.adminPasswordKey, value: postgres-password}]
- bearerToken: {tokenRef: {secretName: bitbucket, key: token}}
- passwordSecret: {name: database, key: password}
- volumes: [{name: certificates, secret: {secretName: web-tls}}]
- ingress: {tlsSecret: web-tls}
- data: [{secretKey: password, remoteRef: {key: shop/database}}]
- config: |
    store:
      secretKey: password
      secretName: database

# Users, and prose
- repoURL: ssh://git@example.com/shop/web.git
- repoURL: https://shop@dev.azure.com/shop/web/_git/web
- repoURL: https://builder@bitbucket.org/shop/web.git
- image: oci://registry.example.com/web@sha256:0123456789abcdef
- url: postgres://application@db/shop
- description: 'To get a token: ask the platform team'
