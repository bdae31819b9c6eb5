#!/bin/sh
# Installs the Codex CLI and prints the path of its binary, and nothing else. See docs/reference/runs.md.
#
#   codex.sh [VERSION]
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

# The package's own command is a node script that starts one of these.
binary() {
	for path in "$dir"/node_modules/@openai/codex-*/vendor/*/bin/codex "$dir"/node_modules/@openai/codex-*/vendor/*/codex/codex; do
		if [ -x "$path" ]; then
			printf '%s\n' "$path"
			return
		fi
	done
	fail "npm fetched no build of Codex for this system"
}

install_it() {
	npm_install "@openai/codex@$version"
	binary >/dev/null
}

[ "${1:-}" != install ] || shift
[ $# -le 1 ] || fail "usage: $0 [VERSION]"
main codex 0.177.4 install "$@" >&2
binary
