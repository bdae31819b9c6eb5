#!/bin/sh
# Installs and starts codex-rosetta. See docs/reference/translators.md.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

install_it() {
	need python3
	python3 -m venv "$dir"
	# Wheels only: building from source would run a package's code with the user's real HOME.
	"$dir/bin/python" -m pip install --quiet --only-binary :all: "codex-rosetta==$version"
}

start_it() {
	# By default it binds every address and calls OpenAI. Its web search calls search engines.
	isolated HOST=127.0.0.1 PORT="$PORT" UPSTREAM_BASE_URL="$TOOLCERT_UPSTREAM" UPSTREAM_API_KEY="$upstream_key" \
		WEB_SEARCH_ENABLED=false PYTHONUNBUFFERED=1 \
		"$dir/bin/python" "$dir/bin/codex-rosetta"
}

main codex-rosetta 0.1.0 "$@"
