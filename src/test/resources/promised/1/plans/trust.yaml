# A TLS certificate, an SSH host key and a GPG key.
- manifest: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-tls-certs-cm}
    data:
      promised.example.com: |
        -----BEGIN CERTIFICATE-----
        MIIBljCCATugAwIBAgIUSRzKGqbVdq+Rdy32rBYBVOVmI+QwCgYIKoZIzj0EAwIw
        HzEdMBsGA1UEAwwUcHJvbWlzZWQuZXhhbXBsZS5jb20wIBcNMjYxMjMwMDEyNDAy
        WhgPMjEyNjEyMDYwMTI0MDJaMB8xHTAbBgNVBAMMFHByb21pc2VkLmV4YW1wbGUu
        Y29tMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAETz7sCErSRVoqicLguQd1VpNM
        7eGuczE6s9TuBsuCVYs1Qz2h2CxH8VubMVJaUI5dY2CYrSMJ7bOAAs5TjpsxRaNT
        MFEwHQYDVR0OBBYEFPwB5OmvkYIAPZNYe3ME6oPLdeUXMB8GA1UdIwQYMBaAFPwB
        5OmvkYIAPZNYe3ME6oPLdeUXMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwID
        SQAwRgIhAMS0rCxR2u+UrcIwG/lnYEWoRUWXHCi0rxSoz/SstJSVAiEA/oiRJf39
        c67hmVtUFGawpoSaXVf0q54rugbmcO4faPk=
        -----END CERTIFICATE-----
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-ssh-known-hosts-cm}
    data:
      ssh_known_hosts: |
        promised.example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIETGkkrxKV/ettBtoL8lOAlQZiDJHxP1DfQXxRBxJVJ8
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-gpg-keys-cm}
    data:
      A81F462B02A8D15B: |
        -----BEGIN PGP PUBLIC KEY BLOCK-----

        mDMEZ3SFgBYJKwYBBAHaRw8BAQdATaBVomDxbwBQ5wPByBVvAL7+s770htgYQ2Xe
        pyQnofm0HVJlbGVhc2UgPHJlbGVhc2VAZXhhbXBsZS5jb20+iK8EExYKAFcWIQRu
        haCMH3kI2nilBvKoH0YrAqjRWwUCZ3SFgBsUgAAAAAAEAA5tYW51MiwyLjUrMS4x
        MiwyLDICGwMFCwkIBwICIgIGFQoJCAsCBBYCAwECHgcCF4AACgkQqB9GKwKo0VtX
        xQD/W3b97vRwBfNKdo5hfiGCm4e8mtnK9qkpOhjuim6Z/s8A/1CoHBoK0ViNio2a
        F1AmBcKsztrXUGdsLMyhgGaVGQoG
        =MtTK
        -----END PGP PUBLIC KEY BLOCK-----
  run: apply -f in.yaml
  digest: e815af837dc8a5c70ef3-47043178eac6a1925634
- run: destroy -f in.yaml
  digest: bfc5b4d0d1410c8ad8f4-209bf728692dc1bac459
