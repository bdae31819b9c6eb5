summary: DeepSeek, in thinking mode
extends: base/compatible
styles: [chat, responses, responses-flat]
envelope:
  body: '{"error":{"message":{message},"type":{type},"param":null,"code":{type}}}'
habits:
  reasoning: true
  source: https://github.com/router-for-me/CLIProxyAPI/issues/3451
  date: 2026-05
rules:
  - check: name-length
    api: chat
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    source: https://github.com/mrexodia/ida-pro-mcp/issues/129
    date: 2025-09

  - check: name-pattern
    api: chat
    characters: a-zA-Z0-9_-
    message: "Invalid '{path}': string does not match pattern. Expected a string that matches '^[a-zA-Z0-9_-]+$'."
    source: https://github.com/MetaFARS/codex-relay/pull/19
    date: 2026-06

  - check: call-unanswered
    api: chat
    message: "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. (insufficient tool messages following tool_calls message)"
    source: https://github.com/BigPizzaV3/CodexPlusPlus/issues/460
    date: 2026-05

  - check: result-orphan
    api: chat
    message: "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'"
    source: https://github.com/itmisx/deepx-code/issues/94
    date: 2026-06

  - check: duplicate-call-id
    api: chat
    message: "Duplicate value for 'tool_call_id' of {value} in message[{item}]"
    source: https://github.com/BuilderIO/agent-native/pull/2312
    date: 2026-07

  # Its guide asks for the reasoning of every earlier turn. One probe found only the latest enforced:
  # https://github.com/experientiallabs/experiential/issues/890
  - check: reasoning-replay
    api: chat
    field: reasoning_content
    all-turns: true
    message: "The `reasoning_content` in the thinking mode must be passed back to the API."
    source: https://api-docs.deepseek.com/guides/thinking_mode
    date: 2026-08

  - check: schema-root
    message: 'Invalid schema for function ''{name}'': schema must be a JSON Schema of ''type: "object"'', got ''{actual}''.'
    source: https://github.com/openai/codex/issues/37786
    date: 2026-08

  - check: duplicate-tool
    api: responses
    message: Tool names must be unique.
    source: https://github.com/maximhq/bifrost/issues/7048
    date: 2026-09

  - check: duplicate-namespace
    api: responses
    message: "Duplicate namespace name '{namespace}' in {path}. Namespace names must be unique."
    source: https://github.com/openai/codex/issues/44378
    date: 2026-09

  - check: call-unanswered
    api: responses
    adjacent: true
    message: "No tool output found for tool call {value}"
    source: https://github.com/deepseek-ai/awesome-deepseek-integration/issues/740
    date: 2026-09

  - check: result-orphan
    api: responses
    message: "No tool call found for tool output with call_id {value}."
    source: https://github.com/TheManuelML/obsidian-agent/issues/12
    date: 2026-08

  - check: result-without-id
    api: responses
    message: "Failed to deserialize the JSON body into the target type: input: missing field `call_id`"
    source: https://github.com/farion1231/cc-switch/issues/7074
    date: 2026-09

  - check: custom-unsupported
    api: responses
    allow: [apply_patch]
    message: "Unsupported custom tool: '{name}'. Only 'apply_patch' is supported."
    source: https://github.com/822807097/codex-router/issues/1
    date: 2026-09

  - check: reasoning-replay
    api: responses
    message: The reasoning_text in the thinking mode must be passed back to the API.
    source: https://github.com/fish2lab/DSCodex/pull/10
    date: 2026-08

  - check: item-shape
    api: chat
    allow: [system, user, assistant, tool, latest_reminder]
    message: "Failed to deserialize the JSON body into the target type: {path}: expected {expected}, but got {actual}"
    source: https://github.com/BenedictKing/ccx/issues/149
    date: 2026-05

  - check: choice-unsupported
    api: chat
    deny: [named, required, allowed]
    message: Thinking mode does not support this tool_choice
    source: https://github.com/deepseek-ai/DeepSeek-V3/issues/1376
    date: 2026-05

  - check: value-refused
    api: chat
    field: response_format.type
    deny: [json_schema]
    message: This response_format type is unavailable now
    source: https://github.com/llm-exe/llm-exe/issues/662
    date: 2026-07

  - check: part-refused
    api: chat
    deny: [image_url]
    message: "Failed to deserialize the JSON body into the target type: messages[{item}]: unknown variant `image_url`, expected `text`"
    source: https://github.com/BenedictKing/ccx/issues/95
    date: 2026-05
