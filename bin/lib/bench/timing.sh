# shellcheck shell=bash disable=SC2154
# Takes times into the files ROW.TOOL.times, and prints them. A line has the milliseconds on the clock, those that
# the servers spent on the processors meanwhile, those that the program itself spent there, and the requests.

usage=$root/bin/lib/bench/usage

timed() { # ROW TOOL COMMAND…
  local name=$1.$2 before after clock user system TIMEFORMAT='%3R %3U %3S'
  read -ra before < <("$usage" "$lab")
  { time "${@:3}" >"$name.log" 2>&1; } 2>"$name.time" || die "$name failed:" "$(tail -n 5 "$name.log")"
  read -r clock user system < <(tr -d ., <"$name.time")
  read -ra after < <("$usage" "$lab")
  echo "$((10#$clock)) $((after[0] - before[0])) $((10#$user + 10#$system)) $((after[2] - before[2]))" >>"$name.times"
}

counted_kubeconfig() { # KUBECONFIG
  sed 's/token: /token: counted-/' "$1"
}

# The launcher makes its archive of classes in the background, after a first run.
await_class_archive() {
  while [[ -n $(find "$XDG_CACHE_HOME" -name '*.list') ]]; do sleep 0.5; done
}

# Runs ROW_TOOL for each tool in turn. The first round, which fills the caches, is not among the last $rounds.
alternate() { # ROW BEFORE_EACH TOOL…
  local tool
  for _ in $(seq 0 "$rounds"); do
    for tool in "${@:3}"; do
      "$2"
      timed "$1" "$tool" "$1_$tool"
    done
  done
}

expect() { # ROW.TOOL TEXT
  grep -qF "$2" "$1.log" || die "$1 did not do what was to be timed: \"$2\" is not in its output."
}

# The median, the range, the ratio to the first tool's median, and the processor time and requests of the median round.
report() { # ROW TITLE TOOL…
  local tool times first=
  printf '\n%s\n' "$2"
  for tool in "${@:3}"; do
    mapfile -t times < <(tail -n "$rounds" "$1.$tool.times" | sort -n)
    first=${first:-${times[rounds / 2]%% *}}
    echo "$tool ${times[0]%% *} ${times[-1]%% *} $first ${times[rounds / 2]}" | awk '{
      printf "  %-8s %6.2f s  (%.2f to %.2f)  %5.1f x   processor time: servers %.1f s, its own %.2f s; requests: %d\n",
        $1, $5 / 1000, $2 / 1000, $3 / 1000, $5 / $4, $6 / 1000, $7 / 1000, $8 }'
  done
}
