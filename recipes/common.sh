# shellcheck shell=sh
# What every recipe shares. A recipe sources this file, defines install_it and
# start_it, and ends with: main NAME DEFAULT_VERSION "$@"
#
#   RECIPE install [VERSION]   fetch the translator into $TOOLCERT_CACHE, by default .cache/
#   RECIPE start [VERSION]     run it on 127.0.0.1:$PORT in front of $TOOLCERT_UPSTREAM
#
# Both functions see $version and $dir, the install folder. start_it also sees
# $recipes, $scratch (the throw-away HOME and working folder) and $upstream_key.
# As far as its translator can, a recipe serves the models chat/mock-chat and resp/mock-resp, and takes any client key.
# It serves anth/$claude and gem/$gemini too, from $origin. Those are real names, since translators go by them.

set -eu

fail() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 2
}

need() {
	command -v "$1" >/dev/null || fail "needs $1 on the PATH"
}

random_key() {
	od -An -N24 -tx1 /dev/urandom | tr -d ' \n'
}

# Install scripts stay off: a package would run them with the user's real HOME.
npm_install() {
	need npm
	npm install --prefix "$dir" --ignore-scripts --save-exact --no-audit --no-fund "$@"
}

# isolated [NAME=VALUE...] PROGRAM ARGS... runs a program that sees none of the user's
# keys, proxies or settings. It runs in the background because a shell takes signals only in wait.
isolated() {
	env -i PATH="$PATH" HOME="$scratch" TMPDIR="$scratch/tmp" DO_NOT_TRACK=1 "$@" </dev/null &
	child=$!
	status=0
	wait "$child" || status=$?
	child=
	exit "$status"
}

# Nothing it holds is worth saving, and a slow shutdown would outlast the time that toolcert gives us.
clean_up() {
	trap '' HUP INT TERM
	if [ -n "$child" ] && kill -KILL "$child" 2>/dev/null; then
		wait "$child" 2>/dev/null || true
	fi
	cd /
	rm -rf "$scratch"
}

# shellcheck disable=SC2034 # the recipe uses what this sets
prepare_start() {
	[ -e "$dir/.installed" ] || fail "$version is not in $cache; run: $0 install $version"
	# Both go into configuration files as they are.
	case ${PORT:-} in
	'' | *[!0-9]*) fail "set PORT to the port to listen on, or run: toolcert run --model chat/mock-chat -- $0 start" ;;
	esac
	case ${TOOLCERT_UPSTREAM:-} in
	*[!]A-Za-z0-9:/._[-]*) fail "TOOLCERT_UPSTREAM may hold only letters, digits and : / . _ - [ ]" ;;
	http://?*) ;;
	*) fail "set TOOLCERT_UPSTREAM to the mock's URL, as in http://127.0.0.1:9000/v1" ;;
	esac
	origin=${TOOLCERT_UPSTREAM%/v1} claude=claude-sonnet-4-5 gemini=gemini-3-pro-preview
	child=
	scratch=$(mktemp -d "${TMPDIR:-/tmp}/toolcert-recipe.XXXXXX")
	scratch=$(CDPATH='' cd -- "$scratch" && pwd -P)
	trap clean_up EXIT
	trap 'exit 129' HUP
	trap 'exit 130' INT
	trap 'exit 143' TERM
	cd "$scratch"
	mkdir tmp
	# Random, because a translator may blank pieces of its key wherever they turn up in an error.
	upstream_key=$(random_key)
}

main() {
	usage="usage: $0 install|start [VERSION] (default $2)"
	[ $# -le 4 ] || fail "$usage"
	version=${4:-$2}
	case $version in
	[!0-9]* | *[!0-9A-Za-z.-]*) fail "VERSION must be exact, as in $2" ;;
	esac
	recipes=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
	cache=${TOOLCERT_CACHE:-${recipes%/*}/.cache}
	case $cache in /*) ;; *) cache=$PWD/$cache ;; esac
	dir=$cache/$1-$version
	case ${3:-} in
	install)
		if [ ! -e "$dir/.installed" ]; then
			mkdir -p "$dir"
			install_it
			: >"$dir/.installed" # last, so that a broken install is tried again
		fi
		printf '%s %s is in %s\n' "$1" "$version" "$dir"
		;;
	start)
		prepare_start
		start_it
		;;
	*) fail "$usage" ;;
	esac
}
