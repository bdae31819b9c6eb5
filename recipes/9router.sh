#!/bin/sh
# Installs and starts 9router. See docs/reference/translators.md.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

install_it() {
	# The package leaves out its database engine, and its own launcher would fetch that at each start.
	npm_install "9router@$version" sql.js@1.14.2
	cp "$dir/node_modules/sql.js/dist/sql-wasm.wasm" "$dir/node_modules/9router/app/node_modules/sql.js/dist/"
}

start_it() {
	need node
	# The real program: a version manager's shim does not work without the user's HOME.
	node=$(node -p process.execPath)
	# 9router has code that edits the hosts file and ends other programs. Under Node's
	# permission model it can write only to its HOME and start nothing, even as root.
	confine=$(node -p '["--permission", "--experimental-permission"].find(f => process.allowedNodeEnvironmentFlags.has(f)) ?? ""')
	[ -n "$confine" ] || fail "needs Node.js 20 or later"
	# Newer versions of Node put sockets, even on loopback, under the model too.
	sockets=$(node -p 'process.allowedNodeEnvironmentFlags.has("--allow-net") ? "--allow-net" : ""')
	isolated PORT="$PORT" TOOLCERT_UPSTREAM="$TOOLCERT_UPSTREAM" UPSTREAM_KEY="$upstream_key" DATA_DIR="$scratch/data" \
		MODEL_CATALOG_SYNC=off DISABLE_BACKGROUND_TOKEN_REFRESH=1 NEXT_TELEMETRY_DISABLED=1 \
		"$node" "$confine" ${sockets:+"$sockets"} --allow-fs-read='*' --allow-fs-write="$scratch" \
		"$recipes/9router.cjs" "$dir/node_modules/9router/app"
}

main 9router 0.5.69 "$@"
