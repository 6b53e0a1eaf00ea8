# In each item, VALUE must be masked and KEPT must not.

# Text blocks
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

# Templates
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

# URLs and connection strings
- url: https://KEPT/db?user=KEPT&password=VALUE&ssl=KEPT
- url: jdbc:postgresql://KEPT/db?password=VALUE
- url: https://KEPT/blob?sv=KEPT&sig=VALUE
- repoURL: https://VALUE@KEPT/org/repo
- repoURL: https://VALUE:x-oauth-basic@KEPT/org/repo
- url: redis://:VALUE@KEPT
- url: postgres://KEPT:p@VALUE@KEPT/db
- url: KEPT:VALUE@tcp(KEPT:3306)/db
- db: Server=KEPT;Password=VALUE;Database=KEPT

# Command lines
- args: [--user=KEPT, --password=VALUE]
- args: [--password, VALUE, KEPT]
- values: 'args: [--api-key, VALUE, KEPT]'
- command: run --password=VALUE --user KEPT
- command: run --token 'a VALUE' KEPT
- command: --password=VALUE --user=KEPT
- command: java -Ddb.password=VALUE KEPT
- command: helm --set a=KEPT,auth.token=VALUE,b=KEPT
- command: 'curl -H "Authorization: Bearer VALUE" KEPT'
- command: 'curl -H "X-Api-Key: VALUE" KEPT'
- parameters: [{name: 'extraArgs[0]', value: --password=VALUE}]

# Beside a reference
- minio: {existingSecret: KEPT, secretKey: VALUE}
- apiKeys: [{name: KEPT, key: VALUE}]
- secret: {name: KEPT, value: VALUE}
- tokenKey: VALUE
- {kind: Secret, stringData: {name: VALUE}}
