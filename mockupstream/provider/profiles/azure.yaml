summary: Azure OpenAI
extends: base/sdk
styles: [chat, responses, responses-flat]
rules:
  - check: name-length
    api: chat
    limit: 64
    param: "{path}"
    source: https://github.com/agno-agi/agno/pull/6653
    date: 2026-02

  - check: namespace-description
    api: responses
    message: "Invalid '{path}': empty string. Expected a string with minimum length 1, but got an empty string instead."
    param: "{path}"
    code: empty_string
    source: https://github.com/openai/codex/issues/37380
    date: 2026-08

  # For collaboration: https://github.com/openai/codex/issues/31875
  - check: reserved-namespace
    api: responses
    deny: [image_gen, collaboration]
    message: "Invalid Value: 'tools.namespace'. User-defined namespace '{namespace}' collides with an existing tool namespace."
    source: https://github.com/openai/codex/issues/32155
    date: 2026-07

  - check: call-id
    api: responses
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/openai/codex/issues/14355
    date: 2026-03

  - check: call-unanswered
    api: chat
    message: "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: {value}"
    param: "messages.[{item}].role"
    source: https://github.com/google/adk-python/issues/283
    date: 2025-04

  - check: result-orphan
    api: chat
    message: "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'."
    param: "messages.[{item}].role"
    source: https://github.com/Nikunj2003/LLaMa-MCP-Streamlit/issues/1
    date: 2025-04

  - check: tool-count
    api: chat
    limit: 128
    param: "{path}"
    source: https://learn.microsoft.com/azure/ai-services/openai/quotas-limits
    date: undated

  - check: name-pattern
    api: chat
    characters: a-zA-Z0-9_.-
    message: 'Invalid ''{path}'': string does not match pattern. Expected a string that matches the pattern ''^[a-zA-Z0-9_\.-]+$''.'
    param: "{path}"
    code: invalid_value
    source: https://github.com/Mintplex-Labs/anything-llm/issues/4169
    date: 2025-07

  - check: member-refused
    api: chat
    deny: [max_tokens]
    message: "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    param: max_tokens
    code: unsupported_parameter
    source: https://github.com/anomalyco/opencode/issues/37964
    date: 2026-07
