summary: The backend behind a ChatGPT subscription
extends: openai
styles: [responses]
cache-headers: [session-id] # https://github.com/QuantumNous/new-api/issues/3281
habits:
  shapes: [no output in the final event]
  source: https://github.com/diegosouzapw/OmniRoute/pull/1580
  date: undated
rules:
  - check: value-required
    api: responses
    field: stream
    allow: ["true"]
    message: Stream must be set to true
    source: https://github.com/QuantumNous/new-api/pull/5031
    date: undated

  - check: value-required
    api: responses
    field: store
    allow: ["false"]
    message: Store must be set to false
    source: https://github.com/openai/codex/issues/26173
    date: 2026-06

  # For context_management: https://github.com/router-for-me/CLIProxyAPI/issues/1667
  # For user: https://github.com/lidge-jun/opencodex/pull/4563. For the prompt cache: https://github.com/router-for-me/CLIProxyAPI/issues/5112
  # For safety_identifier: https://github.com/diegosouzapw/OmniRoute/issues/3317
  - check: member-refused
    api: responses
    deny: [max_output_tokens, temperature, top_p, metadata, truncation, user, safety_identifier, prompt_cache_retention, context_management]
    message: "Unsupported parameter: {value}"
    source: https://github.com/askalf/dario/issues/1009
    date: 2026-08

  - check: input-list
    api: responses
    message: Input must be a list
    source: https://github.com/cubezhao/ai-tools-mng/issues/79
    date: undated

  - check: item-shape
    api: responses
    deny: [system]
    message: System messages are not allowed
    source: https://github.com/router-for-me/CLIProxyAPI/pull/1121
    date: undated
