# Configuration as Code for one Argo CD server and one Git host. Each variable is a file in the secrets folder,
# /run/secrets or the one that SECRETS names.
# Do not pass a token in the environment of Jenkins: builds can read that.
credentials:
  system:
    domainCredentials:
      - credentials:
          - string:
              id: argocd-token
              scope: GLOBAL
              secret: ${ARGOCD_AUTH_TOKEN}
          - usernamePassword:
              id: config-push
              scope: GLOBAL
              username: ${GIT_USER}
              password: ${GIT_TOKEN}
          # These two are for flux/Jenkinsfile.
          - basicSSHUserPrivateKey:
              id: fleet-push
              scope: GLOBAL
              username: git
              privateKeySource:
                directEntry:
                  privateKey: ${FLEET_KEY}
          - string:
              id: prod-cluster
              scope: GLOBAL
              secret: ${PROD_KUBECONFIG}
unclassified:
  gitOpsApply:
    argocdServers:
      - name: prod
        url: ${ARGOCD_SERVER}
        credentialsId: argocd-token
        caCertificate: ${ARGOCD_CA}
    gitHosts:
      - url: ${GIT_HOST} # A prefix, such as https://git.example.com/shop
        kind: gitea
        credentialsId: config-push
        caCertificate: ${GIT_CA}
