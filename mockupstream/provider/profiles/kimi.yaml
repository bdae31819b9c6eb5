summary: Moonshot's Kimi, in thinking mode
extends: base/compatible
styles: [chat]
envelope:
  body: '{"error":{"message":{message},"type":{type}}}'
habits:
  reasoning: true
  source: https://github.com/continuedev/continue/issues/11600
  date: 2026-03
rules:
  - check: name-pattern
    characters: a-zA-Z0-9_-
    message: function name is invalid, must start with a letter and can contain letters, numbers, underscores, and dashes
    source: https://github.com/MoonshotAI/kimi-cli/issues/1773
    date: 2026-04

  - check: name-start
    characters: a-zA-Z
    message: function name is invalid, must start with a letter and can contain letters, numbers, underscores, and dashes
    source: https://github.com/MoonshotAI/kimi-cli/issues/1773
    date: 2026-04

  - check: call-unanswered
    api: chat
    message: "an assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: {value}"
    source: https://github.com/router-for-me/CLIProxyAPI/issues/3184
    date: 2026-05

  - check: choice-unsupported
    deny: [named, required, allowed]
    message: "tool_choice '{value}' is incompatible with thinking enabled"
    source: https://github.com/UKGovernmentBEIS/inspect_ai/pull/5152
    date: 2026-08

  - check: reasoning-replay
    api: chat
    field: reasoning_content
    message: "thinking is enabled but reasoning_content is missing in assistant tool call message at index {item}"
    source: https://github.com/continuedev/continue/issues/11600
    date: 2026-03

  - check: schema-ref-type
    message: "tools.function.parameters is not a valid moonshot flavored json schema, details: <At path '{path}': when using $ref, type should be defined in the referenced schema instead of the parent schema>"
    source: https://github.com/openai/codex/issues/41233
    date: 2026-08

  - check: schema-root
    message: tools.function.parameters.type is required and must be "object"
    source: https://github.com/farion1231/cc-switch/issues/5457
    date: undated
