# A cluster's annotation, and the config that it was made from.
server: https://prod.example.com
metadata:
  annotations:
    gitops-apply.jenkins.io/fingerprints: '{"/bearerToken":"9aa3f2ef2795cfb2f00d","/tlsClientConfig/keyData":"b6e018fc4d2e5ba1599f","/tlsClientConfig/caData":"7d4c331b3acf669e1642","/tlsClientConfig/certData":"a645f18655a374a63d2d"}'
declared:
  bearerToken: a-made-up-token-of-some-length
  tlsClientConfig: {caData: Q0E=, certData: Q0VSVA==, keyData: S0VZ}
