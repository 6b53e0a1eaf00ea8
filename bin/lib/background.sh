# shellcheck shell=bash disable=SC2154
# Commands that run beside the script, and whose output is shown in one piece when they have ended.

declare -A background

begin() { # NAME COMMAND…
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  background[$1]=$!
}

finish() { # NAME
  local status=0
  wait "${background[$1]}" || status=$?
  cat "$scratch/$1.log"
  return "$status"
}
