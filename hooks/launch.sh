# Starts one of our bundles on a suitable Node, wherever that is today. Version managers delete the folder of the old
# Node when they upgrade, and a client that starts from a desktop icon has none on its PATH.
#
#   sh launch.sh ROLE BUNDLE [ARGUMENT...]
#
# With no Node to be found, a `hook` or `step` says so once, a `command` fails, and other roles say nothing. This runs
# before every hook, so its usual path starts no other program. It ends in `exec`, so that the hook's parent is the client.
role=$1
shift
here=${0%/*}
notes=$here
[ -w "$here" ] || notes=${CLAUDE_PLUGIN_DATA:-$here}
node=

case $role in after-* | before-*) . "$here/gate.sh" ;; esac

# A `step` hook lives for milliseconds. These flags spare it the garbage collector, and the optimising of code and
# patterns that run once. A Node that lacked one would not start, so each is asked first, and known by its date.
start() {
  flags=
  if [ "$role" = step ] && [ -w "$notes" ]; then
    if [ ! -f "$notes/.flags" ] || [ "$node" -nt "$notes/.flags" ] || [ "$node" -ot "$notes/.flags" ]; then
      flags="--min-semi-space-size=4 --no-opt --no-regexp-optimization --no-regexp-tier-up"
      "$node" $flags -e 0 </dev/null >/dev/null || flags=
      echo "$flags" >"$notes/.flags" && command -p touch -r "$node" "$notes/.flags"
    else
      read -r flags <"$notes/.flags"
    fi
  fi 2>/dev/null
  exec "$node" $flags "$@"
}

# From `attractor install`: the Node that ran it, and the store if that is not the usual one.
[ -f "$here/installed.sh" ] && . "$here/installed.sh"
[ -x "$node" ] && start "$@"

[ -f "$notes/.node" ] && IFS= read -r node <"$notes/.node"
[ -x "$node" ] && start "$@"

# Sets $node to the program behind a candidate, which may be a shim. It is asked from outside the project, where a
# shim could choose an old version, or download one.
try() {
  case $1 in */node_modules/*) return 1 ;; /* | ?:*) ;; *) return 1 ;; esac
  [ -x "$1" ] || return 1
  node=$(cd / && "$1" -e 'var v = process.versions.node.split(".");
    if (v[0] > 20 || (v[0] == 20 && v[1] >= 19)) console.log(process.execPath)' </dev/null 2>/dev/null)
  [ -x "$node" ]
}

search() {
  rest=$PATH:
  while [ -n "$rest" ]; do
    try "${rest%%:*}/node" && return
    rest=${rest#*:}
  done
  data=${XDG_DATA_HOME:-$HOME/.local/share}
  for candidate in \
    "${MISE_DATA_DIR:-$data/mise}"/installs/node/*/bin/node \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
    "${XDG_CONFIG_HOME:-$HOME/.config}"/nvm/versions/node/*/bin/node \
    "${VOLTA_HOME:-$HOME/.volta}"/tools/image/node/*/bin/node \
    "${FNM_DIR:-$data/fnm}"/node-versions/*/installation/bin/node \
    "$HOME/Library/Application Support/fnm"/node-versions/*/installation/bin/node \
    "$HOME"/.fnm/node-versions/*/installation/bin/node \
    "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
    "${NODENV_ROOT:-$HOME/.nodenv}"/versions/*/bin/node \
    "$HOME"/.nix-profile/bin/node \
    /opt/homebrew/bin/node /home/linuxbrew/.linuxbrew/bin/node /usr/local/bin/node /usr/bin/node; do
    try "$candidate" && return
  done
  return 1
}

if search; then
  if [ "$role" != command ]; then
    printf '%s\n' "$node" >"$notes/.node"
    command -p rm -f "$notes/.told-of-node"
  fi 2>/dev/null
  start "$@"
fi

problem="found no Node 20.19 or later"
if [ "$role" = command ]; then
  echo "attractor: $problem; install one, or put it on the PATH" >&2
  exit 127
fi
command -p cat >/dev/null 2>&1
# With -C, only one of several hooks that start together can make the file.
if { [ "$role" = hook ] || [ "$role" = step ]; } && (set -C && : >"$notes/.told-of-node") 2>/dev/null; then
  echo "{\"systemMessage\":\"AttractorFlow $problem, and is off until one is installed.\"}"
fi
exit 0
