# shellcheck shell=bash disable=SC2154
# Commands that run beside the script, and whose output is shown in one piece when they have ended.

declare -A background

begin() { # NAME COMMAND…
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  background[$1]=$!
}

# For begin: starts the command when that one has ended.
after() { # NAME COMMAND…
  tail --pid "${background[$1]}" --follow /dev/null
  "${@:2}"
}

# For begin: gives the command only the time that others leave. Linux divides that among sessions first, and each server
# has one of its own.
when_idle() { # COMMAND…
  exec setsid bash -c '{ echo 19 >/proc/self/autogroup; } 2>/dev/null; exec nice -n 19 "$@"' - "$@"
}

finish() { # NAME
  local status=0
  wait "${background[$1]}" || status=$?
  cat "$scratch/$1.log"
  return "$status"
}
