#!/bin/sh
# Installs and starts WireMock, without stubs: the benchmark adds one at a time.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/../recipes/common.sh"

install_it() { npm_install "wiremock@$version"; }

start_it() {
	need java
	isolated java -Duser.home="$scratch" -Djava.io.tmpdir="$scratch/tmp" \
		-jar "$dir/node_modules/wiremock/build/wiremock-standalone-$version.jar" \
		--bind-address 127.0.0.1 --port "$PORT" --proxy-pass-through=false \
		--no-request-journal --disable-request-logging --disable-banner
}

main wiremock 3.13.2 "$@"
