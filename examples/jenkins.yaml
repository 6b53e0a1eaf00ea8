# Configuration as Code for one Argo CD server. Each variable is a file in the secrets folder, /run/secrets or the one
# that SECRETS names. Do not pass a token in the environment of Jenkins: builds can read that.
credentials:
  system:
    domainCredentials:
      - credentials:
          - string:
              id: argocd-token
              scope: GLOBAL
              secret: ${ARGOCD_AUTH_TOKEN}
unclassified:
  gitOpsApply:
    argocdServers:
      - name: prod
        url: ${ARGOCD_SERVER}
        credentialsId: argocd-token
        caCertificate: ${ARGOCD_CA}
