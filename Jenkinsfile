// Tests that need the real servers are skipped here; bin/test starts those.
buildPlugin(
  useContainerAgent: true,
  configurations: [
    [platform: 'linux', jdk: 25],
    [platform: 'windows', jdk: 21],
  ])
