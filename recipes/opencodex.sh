#!/bin/sh
# Installs and starts opencodex. See docs/reference/translators.md.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

install_it() {
	npm_install "@bitkyc08/opencodex@$version"
	# Bun's install script would choose among the builds that npm fetched for this system.
	for bun in "$dir"/node_modules/@oven/bun-*/bin/bun; do
		if "$bun" --version >/dev/null 2>&1; then
			ln -sf "${bun#"$dir"/}" "$dir/bun"
			return
		fi
	done
	fail "npm fetched no build of Bun that runs here"
}

start_it() {
	mkdir -m 700 opencodex codex
	provider="\"apiKey\": \"$upstream_key\", \"allowPrivateNetwork\": true, \"liveModels\": false"
	# Below the providers, every setting keeps it away from other programs or from the network.
	cat >opencodex/config.json <<-EOF
		{
		  "port": $PORT, "hostname": "127.0.0.1", "websockets": ${OPENCODEX_WEBSOCKETS:-false},
		  "defaultProvider": "chat", "openaiProviderTierVersion": 2,
		  "providers": {
		    "chat": {"adapter": "openai-chat", "models": ["mock-chat"], "inlineThinkTagModels": ["mock-chat"], "baseUrl": "$TOOLCERT_UPSTREAM", $provider},
		    "resp": {"adapter": "openai-responses", "models": ["mock-resp"], "baseUrl": "$TOOLCERT_UPSTREAM", $provider},
		    "anth": {"adapter": "anthropic", "models": ["$claude"], "baseUrl": "$origin", $provider},
		    "gem": {"adapter": "google", "models": ["$gemini"], "baseUrl": "$origin", $provider}
		  },
		  "clientIntegrations": {"codex": false, "grok": false, "claude-desktop": false},
		  "claudeCode": {"enabled": false},
		  "codexAutoStart": false, "codexShimAutoRestore": false, "syncResumeHistory": false,
		  "catalogAutoRefresh": {"enabled": false}
		}
	EOF
	# opencodex runs any codex that it finds, so its PATH is bare. Bun's cache would be
	# hundreds of files, used once and slow to remove.
	isolated PATH=/usr/bin:/bin BUN_RUNTIME_TRANSPILER_CACHE_PATH=0 \
		OPENCODEX_HOME="$scratch/opencodex" CODEX_HOME="$scratch/codex" \
		OCX_TELEMETRY=0 OCX_DISABLE_UPDATE_CHECK=1 OCX_DISABLE_CHILD_CACHE_FILL=1 OCX_DISABLE_PRIORITY_BOOST=1 \
		OCX_NO_DESKTOP_HANDOFF=1 OPENCODEX_DISABLE_ORPHAN_CLEANUP=1 \
		"$dir/bun" --no-install "$dir/node_modules/@bitkyc08/opencodex/src/cli/index.ts" start --port "$PORT"
}

main opencodex 2.100.40 "$@"
