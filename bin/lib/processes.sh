# shellcheck shell=bash disable=SC2154
# Starts, awaits and stops the servers of the lab in the folder $lab.

# Prints a port that nothing listens on, below the range that outgoing connections take theirs from.
free_port() {
  local port
  while :; do
    port=$((15000 + $(od -An -N2 -tu2 /dev/urandom) % 17000))
    if ! grep -qsx "$port" "$lab/ports" && ! (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then break; fi
  done
  echo "$port" | tee -a "$lab/ports"
}

publish() { # NAME VALUE
  printf 'export %s=%q\n' "$1" "$2" >>"$lab/env"
}

start() { # NAME COMMAND…
  local name=$1
  shift
  printf '%q ' env "PATH=$PATH" "HOME=$HOME" "KUBECONFIG=${KUBECONFIG:-}" "$@" >"$lab/$name.command"
  launch "$name"
}

launch() { # NAME
  (
    cd "$lab" || exit
    setsid bash -c "exec $(<"$1.command")" </dev/null >>"$1.log" 2>&1 &
    echo $! >"$1.pid"
    birth $! >"$1.birth"
  )
}

# When a living process started, which tells it from a later one with the same id.
birth() { # PID
  sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" { print $20 }' || true
}

await() { # NAME COMMAND…
  local name=$1 until=$((SECONDS + 180))
  shift
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > until)) || ! kill -0 "$(<"$lab/$name.pid")" 2>/dev/null; then
      die "$name did not start. Its log ends:" "$(tail -n 15 "$lab/$name.log")"
    fi
    sleep 0.2
  done
}

stop() { # NAME
  local pid born
  pid=$(<"$lab/$1.pid") born=$(cat "$lab/$1.birth" 2>/dev/null || true)
  while [[ -n $born && $(birth "$pid") == "$born" ]]; do
    kill -KILL -- "-$pid" 2>/dev/null || kill -KILL "$pid" 2>/dev/null || true
    sleep 0.05
  done
}

restart() { # NAME
  stop "$1"
  launch "$1"
}

stop_all() {
  local file
  for file in "$lab"/*.pid; do
    [[ ! -e $file ]] || stop "$(basename "$file" .pid)"
  done
}
