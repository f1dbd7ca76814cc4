# Runs "$@" for as long as standard input stays open. The system closes it when the parent dies,
# whatever the cause. Must start in a process group of its own, which `kill 0` addresses.
exec 3<&0
{
  trap '' HUP TERM
  read -r _ <&3
  kill -s TERM 0
  seconds=0
  while [ "$seconds" -lt 10 ] && kill -0 $$; do
    sleep 1
    seconds=$((seconds + 1))
  done
  kill -s KILL 0
} >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
