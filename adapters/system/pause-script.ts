/**
 * A shell script that pauses process $2, with its group and all its descendants, whenever process
 * $1 is suspended. It must be a process of its own: nothing of ours runs after a SIGSTOP. When $1
 * dies it lets them go on, so that their own watcher can end them. If $2 runs a container, $3 is
 * its engine and $4 its name.
 */
export const PAUSE_SCRIPT = `
parent=$1 root=$2 engine=$3 container=$4

read_state() {
  state=
  if [ -d /proc/self ]; then
    read -r state < "/proc/$parent/stat"
    state=\${state##*) }
  else
    state=$(ps -o state= -p "$parent")
  fi
}

list_parents() {
  if [ -d /proc/self ]; then
    grep -H '^PPid:' /proc/[0-9]*/status | tr -c '0-9\\n' ' '
  else
    ps -A -o pid= -o ppid=
  fi
}

list_descendants() {
  list_parents | awk -v root="$root" '
    { parents[$1] = $2 }
    END {
      for (pid in parents) {
        ancestor = pid
        while (ancestor != root && ancestor in parents) ancestor = parents[ancestor]
        if (ancestor == root) print pid
      }
    }'
}

pause() {
  [ -z "$engine" ] || "$engine" pause "$container"
  # The second round finds what was started during the first.
  for round in 1 2; do
    paused="-$root $(list_descendants)"
    kill -s STOP -- $paused
  done
}

resume() {
  [ -z "$engine" ] || "$engine" unpause "$container"
  kill -s CONT -- $paused
  paused=
}

paused=
while :; do
  read_state
  case $state in
    T*) [ -n "$paused" ] || pause ;;
    *) [ -z "$paused" ] || resume ;;
  esac
  case $state in '' | Z*) exit ;; esac
  sleep 0.2
done
`;
