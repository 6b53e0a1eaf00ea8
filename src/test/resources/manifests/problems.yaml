kind: AppProject
metadata: {name: GOOD}
spec: {description: Nothing is wrong with this one}
---
kind: AppProject
metadata:
  name: "" #! metadata.name is blank
spec: {}
---
kind: AppProject
metadata:
  name: shop
  labels:
    team: has spaces #! the value of the label team is not valid
    public: yes #! must be text, but is a boolean. Put it in quotes.
    "bad key": x #! is not a valid key
spec:
  sourceRepos:
    - https://example.com/a
    - https://example.com/a #! repeats spec.sourceRepos[0]
    - "!*" #! which Argo CD refuses
  destinations: all #! must be a list, but is text
  roles:
    - name: ci
      groups: ["a, b"] #! is not a valid group
      policies:
        - p, proj:shop:ci, applications, get, shop/*, allow
        - p,proj:shop:ci,applications,get,shop/*,allow #! repeats
        - p, proj:shop:ci, applications, get, shop/* #! Write six parts
        - p, proj:other:ci, applications, get, shop/*, allow #! must be proj:shop:ci
        - p, proj:shop:ci, application, get, shop/*, allow #! Did you mean "applications"?
        - p, proj:shop:ci, applications, snyc, shop/*, allow #! unknown action "snyc"
        - p, proj:shop:ci, applications, get, */*, allow #! Write shop/NAME
        - p, proj:shop:ci, applications, get, shop/*, permit #! Write allow or deny
    - name: -ci #! is not a valid role name
  syncWindows:
    - kind: block #! must be allow or deny
      schedule: "0 25 * * *" #! is not a five-field cron schedule
      duration: 1 day #! is not a duration
      timeZone: Europe/Berlni #! is not a time zone
      applications: ["*"]
    - {kind: deny, schedule: "*/15 1-5 ? jan,Dec MON-FRI", duration: 1h30m} #! applies to nothing
---
apiVersion: argoproj.io/v1 #! this apiVersion is not Argo CD's
kind: Application
metadata:
  name: Web_App #! is not a valid name
spec:
  project: shop
  project: other #! duplicate key "project"
  revisionHistoryLimit: "3" #! must be a whole number, but is text
  destination: {namespace: shop} #! needs either server or name
  source:
    repoURL: "" #! repoURL is blank
    path: app
    TargetRevision: main #! Did you mean "targetRevision"?
    fromTheFuture: 1 #! would drop it
  syncPolicy:
    automatd: {} #! unknown field spec.syncPolicy.automatd. Did you mean "automated"?
    syncOptions:
      - CreateNamespac=true #! Did you mean "CreateNamespace"?
      - SomeLaterOption=true
---
kind: Application
metadata: {name: twice}
spec:
  destination: {name: in-cluster}
  source: {repoURL: "https://example.com/a", path: a} #! would be ignored
  sources:
    - {repoURL: "https://example.com/a", chart: a} #! a chart needs one
    - {repoURL: "https://example.com/a", path: a, helm: {}, directory: {}} #! a source uses one tool
syncPolicy: {} #! unknown field syncPolicy
---
kind: Application #! there is no spec
metadata: {name: twice, namespace: argocd} #! it is declared twice, first at in.yaml:65
---
kind: Aplication #! Did you mean "Application"?
---
kind: Secret #! Make it a Secret labelled argocd.argoproj.io/secret-type
metadata: {name: unlabelled}
---
kind: Secret
metadata: {name: repo, labels: {argocd.argoproj.io/secret-type: repository}}
data:
  username: not base64! #! is not Base64
stringData:
  url: http://127.0.0.1:1/a #! spec.password is a variable that was not given
  password: ${FORGOTTEN}
  insecure: maybe #! must be "true" or "false"
  githubAppID: seven #! must be a whole number
  sshPrivatekey: x #! Did you mean "sshPrivateKey"?
---
kind: Secret
metadata: {name: template, labels: {argocd.argoproj.io/secret-type: repo-creds}}
stringData:
  url: http://me:hush@127.0.0.1:1/ #! contains a password
---
kind: Secret
metadata: {name: cluster, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData:
  server: https://127.0.0.1:1
  config: '{"bearertoken": "x"}' #! Did you mean "bearerToken"?
---
kind: Secret
metadata: {name: cluster, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData:
  kubeconfig: "users: []" #! has no current-context
---
kind: ConfigMap
metadata: {name: argocd-tls-certs-cm}
data:
  "*": text #! is not a host name
  git.example.com: text #! is not a PEM certificate
---
kind: ConfigMap
metadata: {name: argocd-ssh-known-hosts-cm}
data:
  ssh_known_hosts: "|1|hashed ssh-rsa AAAA" #! with no hashed name
---
kind: ConfigMap
metadata: {name: argocd-gpg-keys-cm}
data:
  4AEE18F83AFDEB23: text #! is not one PGP public key
---
kind: ApplicationSet
metadata: {name: set}
spec:
  generators:
    - clusters: #! must have exactly one generator
    - matrix: {generators: [{clusters: {}}]} #! needs exactly two generators
    - merge: {generators: [{clusters: {}}, {clusters: {}}]} #! needs mergeKeys
  template:
    spec: {project: " "} #! is blank
---
kind: ConfigMap #! it has no entries
metadata: {name: argocd-ssh-known-hosts-cm}
data: {ssh_known_hosts: "# none yet"}
