# Part of launch.sh. Some hooks seldom have work to do, and starting Node to find that out would cost as much as a
# step's own work. $PPID is the client. If its note is missing, cannot be written or is another's, the hook runs.
skip() {
  command -p cat >/dev/null
  exit 0
}

case $role in
after-call)
  read -r client <"$notes/.patching" && [ "$client" = "$PPID" ] && echo >"$notes/.patching"
  # Steps are embedded several at a time, so it is enough to look at every third.
  read -r client calls <"$notes/.calls" && [ "$client" = "$PPID" ] || calls=
  case $calls in
  1) echo "$PPID 2" >"$notes/.calls" && skip ;;
  2) echo "$PPID 3" >"$notes/.calls" && skip ;;
  *) echo "$PPID 1" >"$notes/.calls" ;;
  esac
  ;;
before-patch)
  # Codex fires no hook after a patch that fails, so the note of that patch is still there.
  read -r client <"$notes/.patching" || client=
  echo "$PPID" >"$notes/.patching" && [ -z "$client" ] && skip
  ;;
after-failure)
  # Claude Code's next hook gets this text too, and needs no flag to see that it is a failure.
  payload=$(command -p cat)
  case $payload in *'"error":"Exit code '[1-9]*) exit 0 ;; esac
  exec <<EOF
$payload
EOF
  ;;
esac 2>/dev/null
