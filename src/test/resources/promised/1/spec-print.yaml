print:
  hash: 5fe2a82afe9a4b74296c
  secretPaths:
  - /spec/source/helm/parameters[name=db]/value
  ignore: []
application:
  spec:
    source:
      helm:
        valuesObject:
          cases:
          - valuesObject:
              config: |
                host: KEPT
                password: VALUE
          - values: |
              config: |
                db:
                  host: KEPT
                  password: VALUE # KEPT
          - values: |
              config: "user: x\npassword: VALUE\n"
              other: KEPT
          - values: |
              extraDeploy:
                - |
                  kind: Secret
                  metadata: {name: KEPT}
                  stringData:
                    anything: VALUE
          - values: |
              # password: VALUE
              host: KEPT
          - values: |
              json: '{"user":"KEPT","secrets":{"stripe":"VALUE"}}'
          - config: '{"user":"KEPT","apiKey":"VALUE"}'
          - config: 'password: VALUE'
          - motd: |
              KEPT
              Log in with password: VALUE
          - ini: |
              [database]
              user = KEPT
              password = two VALUE words
              port = KEPT
          - env: |
              export DB_PASSWORD="a VALUE"
              export HOST=KEPT
          - properties: |
              spring.datasource.password=VALUE
              spring.datasource.url=KEPT
          - xml: <user>KEPT</user><password>VALUE</password>
          - anything: |
              KEPT
              -----BEGIN EC PRIVATE KEY-----
              VALUE
              -----END EC PRIVATE KEY-----
          - broken: |
              [not yaml
              privateKey: |
                first

                VALUE
              other: KEPT
          - templatePatch: |
              {{- if .enabled }}
              parameters:
                - name: db.password
                  value: VALUE
                - name: host
                  value: KEPT
              {{- end }}
          - password: '{{ "VALUE" | b64enc }}'
          - password: '{{ index .values "db" | default "VALUE" }}'
          - password: '{{ .prefix }}VALUE'
          - url: https://KEPT/db?user=KEPT&password=VALUE&ssl=KEPT
          - url: jdbc:postgresql://KEPT/db?password=VALUE
          - url: https://KEPT/blob?sv=KEPT&sig=VALUE
          - repoURL: https://VALUE@KEPT/org/repo
          - repoURL: https://VALUE:x-oauth-basic@KEPT/org/repo
          - url: redis://:VALUE@KEPT
          - url: postgres://KEPT:p@VALUE@KEPT/db
          - url: KEPT:VALUE@tcp(KEPT:3306)/db
          - db: Server=KEPT;Password=VALUE;Database=KEPT
          - args:
            - --user=KEPT
            - --password=VALUE
          - args:
            - --password
            - VALUE
            - KEPT
          - values: 'args: [--api-key, VALUE, KEPT]'
          - command: run --password=VALUE --user KEPT
          - command: run --token 'a VALUE' KEPT
          - command: --password=VALUE --user=KEPT
          - command: java -Ddb.password=VALUE KEPT
          - command: helm --set a=KEPT,auth.token=VALUE,b=KEPT
          - command: 'curl -H "Authorization: Bearer VALUE" KEPT'
          - command: 'curl -H "X-Api-Key: VALUE" KEPT'
          - parameters:
            - name: extraArgs[0]
              value: --password=VALUE
          - minio:
              existingSecret: KEPT
              secretKey: VALUE
          - apiKeys:
            - name: KEPT
              key: VALUE
          - secret:
              name: KEPT
              value: VALUE
          - tokenKey: VALUE
          - kind: Secret
            stringData:
              name: VALUE
          - clusters:
              selector:
                matchLabels:
                  argocd.argoproj.io/secret-type: cluster
                  external-secrets-tier: premium
          - labels:
              argocd.argoproj.io/secret-type: repository
          - automountServiceAccountToken: false
          - parameters:
            - name: serviceAccount.automountServiceAccountToken
              value: "false"
          - values: 'automountServiceAccountToken: False'
          - args:
            - --enable-secrets=true
            - --password-stdin
            - registry
            - --token-file
            - /tmp/token
            - --secret-name=database
          - auth:
              tokenUrl: https://example.com/token
              tokenExpiration: 24hours
              passwordPolicy: strong
              maxTokens: 4096
          - external-secrets:
              replicaCount: 2
              image:
                tag: v0.10.1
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
          - url: https://{{ .user }}:{{ .password }}@example.com/?token={{ .token }}
          - command: run --password={{ .password }} --token "$TOKEN"
          - values: |
              {{- if .db }}
              password: {{ .db.password | quote }}
              {{- end }}
              # existingSecret: database
              # imagePullSecrets: []
              # Set the admin password: see the manual
          - kind: Secret
            stringData:
              password: '{{ .password }}'
          - auth:
              existingSecret: database
              secretKeys:
                adminPasswordKey: password
                userPasswordKey: user-password
          - parameters:
            - name: auth.secretKeys.adminPasswordKey
              value: postgres-password
          - bearerToken:
              tokenRef:
                secretName: bitbucket
                key: token
          - passwordSecret:
              name: database
              key: password
          - volumes:
            - name: certificates
              secret:
                secretName: web-tls
          - ingress:
              tlsSecret: web-tls
          - data:
            - secretKey: password
              remoteRef:
                key: shop/database
          - config: |
              store:
                secretKey: password
                secretName: database
          - repoURL: ssh://git@example.com/shop/web.git
          - repoURL: https://shop@dev.azure.com/shop/web/_git/web
          - repoURL: https://builder@bitbucket.org/shop/web.git
          - image: oci://registry.example.com/web@sha256:0123456789abcdef
          - url: postgres://application@db/shop
          - description: 'To get a token: ask the platform team'
          - values: |-
              {{ if .x }}
              password: a b
              url: db://u:p@h
              {{ end }}
            patch: |-
              - {op: add, path: /data/token, value: &a [x, true, '']}
              - {😀: *a}
            token: 7
            pass: true
            pwd: null
        parameters:
        - name: db
          value: from a secret variable
