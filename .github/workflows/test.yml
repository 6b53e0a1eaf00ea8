name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      matrix:
        include:
          - {java: 17, argocd: 3.4.3}
          - {java: 25, argocd: 3.1.9}
    env:
      ARGOCD_VERSION: ${{ matrix.argocd }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gitops-apply
          key: servers-${{ matrix.argocd }}-${{ hashFiles('bin/lib/programs.sh') }}
      # The lab keeps Argo CD's controller on loopback with a user namespace, which Ubuntu forbids by default.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bin/test --require-jenkins
