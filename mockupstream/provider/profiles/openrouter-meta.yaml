summary: Meta's models through OpenRouter
extends: base/sdk
styles: [chat, responses-flat]
envelope:
  body: '{"error":{"message":"Provider returned error","code":{status},"metadata":{"raw":{openai},"provider_name":"Meta"}}}'
rules:
  # The reported lengths suggest that a child is measured with its namespace.
  - check: name-length
    limit: 64
    joined: true
    message: "`name` must be at most {limit} characters, got {count}"
    param: name
    source: https://github.com/openai/codex/issues/46358
    date: 2026-09

  - check: choice-unsupported
    allow: [auto]
    message: 'only `"auto"` is supported for `tool_choice`. `"none"`, `"required"`, and named function choices are not currently supported'
    param: tool_choice
    source: https://github.com/can1357/oh-my-pi/pull/11635
    date: 2026-09

  - check: schema-recursive
    message: Recursive JSON schemas are not currently supported
    param: parameters
    source: https://github.com/duolahypercho/codex-router/issues/792
    date: 2026-09

  - check: tool-field
    api: responses
    field: search_content_types
    allow: [web_search_preview]
    message: "`tools[].search_content_types` is only supported for web_search_preview tools."
    param: "tools[].search_content_types"
    source: https://github.com/duolahypercho/codex-router/issues/286
    date: 2026-08

  # OpenRouter has this member on Chat too.
  - check: foreign-member
    api: chat
    allow: [reasoning]
    param: "{path}"
    source: https://openrouter.ai/docs/use-cases/reasoning-tokens
    date: undated
