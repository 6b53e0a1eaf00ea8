name: cd

# A release follows a green build on ci.jenkins.io, if a merged pull request has a label that calls for one.
on:
  check_run:
    types: [completed]
  workflow_dispatch:

permissions:
  checks: read
  contents: write

jobs:
  maven-cd:
    uses: jenkins-infra/github-reusable-workflows/.github/workflows/maven-cd.yml@v1
    secrets:
      MAVEN_USERNAME: ${{ secrets.MAVEN_USERNAME }}
      MAVEN_TOKEN: ${{ secrets.MAVEN_TOKEN }}
