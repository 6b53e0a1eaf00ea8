# shellcheck shell=bash disable=SC2154
# Whether the plugin can be built here.

# Succeeds if Maven can resolve Jenkins and all that the plugin's build needs. If not, $jenkins_obstacle says why.
jenkins_resolves() {
  local output
  output=$(mvn --batch-mode --quiet --file "$root/pom.xml" -Denforcer.skip dependency:resolve 2>&1) && return
  # Anything but a failed download is a fault of the build's own, and must not pass for a closed network.
  jenkins_obstacle=$(grep -m 1 -oE '(Non-resolvable|Could not resolve|could not be resolved|Could not transfer).*' \
    <<<"$output" | cut -c 1-160) || die "$output" "Maven cannot read pom.xml."
  [[ -n $jenkins_obstacle ]] || die "$output" "Maven cannot read pom.xml."
  return 1
}
