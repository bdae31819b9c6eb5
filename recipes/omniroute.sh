#!/bin/sh
# Installs and starts OmniRoute. See docs/reference/translators.md.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

# bundled NAME prints NAME@VERSION for a module that OmniRoute's server brings.
bundled() {
	node -p 'const { name, version } = require(process.argv[1]); name + "@" + version' "$dir/package/app/node_modules/$1/package.json"
}

install_it() {
	for tool in node npm tar python3 make c++; do need "$tool"; done
	# The server in the package brings its own modules; only the launcher needs the long list of dependencies.
	tarball=$(npm pack --silent --ignore-scripts --pack-destination "$dir" "omniroute@$version")
	tar -xzf "$dir/$tarball" -C "$dir"
	rm "$dir/$tarball"
	# Two of them lack their native half. That of the database driver fits one version of Node, so Node is installed too.
	npm_install "runtime@npm:node-$(node -p 'process.platform + "-" + process.arch')@22.24.0" node-gyp@11.5.0 \
		"$(bundled better-sqlite3)" "$(bundled wreq-js)"
	driver=$dir/package/app/node_modules/better-sqlite3
	# node-gyp cannot build under a path with a space. Unoptimized, it takes a fraction of the time.
	(
		build=$(mktemp -d "${TMPDIR:-/tmp}/toolcert-build.XXXXXX")
		trap 'rm -rf "$build"' EXIT
		trap 'exit 1' HUP INT TERM
		cp -R "$dir/node_modules" "$build/"
		cd "$build/node_modules/better-sqlite3"
		python=$(python3 -c 'import sys; print(sys.executable)')
		env -i PATH="$PATH" HOME="$build" CFLAGS=-O0 CXXFLAGS=-O0 ../runtime/bin/node ../node-gyp/bin/node-gyp.js \
			rebuild --release --silent --jobs 2 --python "$python" --nodedir "$build/node_modules/runtime"
		mkdir -p "$driver/build"
		cp build/Release/better_sqlite3.node "$driver/build/"
	)
}

start_it() {
	# It refuses a key that it does not know, even with REQUIRE_API_KEY off.
	[ -n "${TOOLCERT_API_KEY:-}" ] || fail "set TOOLCERT_API_KEY to any value; it becomes OmniRoute's client key"
	# In a file, since arguments show in the list of processes.
	printf %s "$TOOLCERT_API_KEY" >client-key
	# OmniRoute has code that edits the hosts file and starts tunnels. Under Node's permission
	# model that code can write only to its HOME and start no program.
	isolated PORT="$PORT" TOOLCERT_UPSTREAM="$TOOLCERT_UPSTREAM" UPSTREAM_KEY="$upstream_key" DATA_DIR="$scratch/data" \
		JWT_SECRET="$(random_key)" API_KEY_SECRET="$(random_key)" OMNIROUTE_ALLOW_PRIVATE_PROVIDER_URLS=true \
		OMNIROUTE_DISABLE_BACKGROUND_SERVICES=true OMNIROUTE_DISABLE_LOCAL_HEALTHCHECK=true PRICING_SYNC_ENABLED=false \
		NEXT_TELEMETRY_DISABLED=1 RATE_LIMIT_AUTO_ENABLE=false APP_LOG_TO_FILE=false DISABLE_SQLITE_AUTO_BACKUP=true \
		"$dir/node_modules/runtime/bin/node" --permission --allow-addons --allow-worker --allow-fs-read='*' --allow-fs-write="$scratch" \
		"$recipes/omniroute.mjs" "$dir/package/app"
}

main omniroute 3.7.9 "$@"
