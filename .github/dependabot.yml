version: 2
updates:
  - package-ecosystem: maven
    directories: [/, /cli]
    schedule:
      interval: monthly
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
