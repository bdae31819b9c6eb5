#!/bin/sh
# Installs and starts aimock, with one fixture and the smallest journal.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/../recipes/common.sh"

install_it() { npm_install "@copilotkit/aimock@$version"; }

start_it() {
	cat >fixtures.json <<-'EOF'
		{"fixtures": [{
		  "match": {"userMessage": "exec_command"},
		  "response": {"toolCalls": [{"name": "exec_command", "arguments": "{\"cmd\":\"git status --short\"}"}]}
		}]}
	EOF
	isolated node "$dir/node_modules/@copilotkit/aimock/dist/cli.js" \
		--host 127.0.0.1 --port "$PORT" --fixtures fixtures.json --journal-max 1 --log-level silent
}

main aimock 1.44.0 "$@"
