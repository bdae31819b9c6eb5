#!/bin/sh
# Installs and starts the LiteLLM proxy. See docs/reference/translators.md.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

install_it() {
	need python3
	python3 -m venv "$dir"
	# Wheels only: building from source would run a package's code with the user's real HOME.
	"$dir/bin/python" -m pip install --quiet --only-binary :all: "litellm[proxy]==$version"
}

start_it() {
	cp "$recipes/litellm_auth.py" .
	provider="api_base: \"$TOOLCERT_UPSTREAM\", api_key: \"$upstream_key\""
	cat >config.yaml <<-EOF
		model_list:
		  - model_name: chat/mock-chat
		    litellm_params: {model: openai/mock-chat, use_chat_completions_api: true, $provider}
		  - model_name: custom/mock-chat
		    litellm_params: {model: custom_openai/mock-chat, $provider}
		  - model_name: resp/mock-resp
		    litellm_params: {model: openai/mock-resp, $provider}
		  - model_name: anth/$claude
		    litellm_params: {model: anthropic/$claude, api_base: "$origin", api_key: "$upstream_key"}
		  - model_name: gem/$gemini
		    litellm_params: {model: gemini/$gemini, api_base: "$origin/v1beta", api_key: "$upstream_key"}
		  - model_name: gem/gemini-2.5-pro
		    litellm_params: {model: gemini/gemini-2.5-pro, api_base: "$origin/v1beta", api_key: "$upstream_key"}
		router_settings: {num_retries: 0, disable_cooldowns: true}
		general_settings: {master_key: "sk-$(random_key)", custom_auth: litellm_auth.admit}
	EOF
	# Outside PRODUCTION mode it loads any .env file above its install folder.
	isolated LITELLM_MODE=PRODUCTION DISABLE_ADMIN_UI=True DEFAULT_MAX_RETRIES=0 PYTHONUNBUFFERED=1 \
		LITELLM_LOCAL_MODEL_COST_MAP=True LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True LITELLM_LOCAL_BLOG_POSTS=True \
		LITELLM_LOCAL_POLICY_TEMPLATES=True LITELLM_LOCAL_AUTOROUTER_PRESETS=True \
		"$dir/bin/python" "$dir/bin/litellm" --config "$scratch/config.yaml" --host 127.0.0.1 --port "$PORT" --telemetry False
}

main litellm 1.108.22 "$@"
