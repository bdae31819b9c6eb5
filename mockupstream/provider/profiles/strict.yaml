summary: The common rules of real providers together; the default
extends: base/apis
rules:
  - check: name-length
    api: chat
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/nanbingxyz/5ire/issues/403
    date: 2026-01

  # OpenAI has since raised its limit to 128, but other Responses providers keep 64.
  - check: name-length
    api: responses
    limit: 64
    child-limit: 128
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/openai/codex/issues/1289
    date: 2025-06

  - check: name-pattern
    api: chat
    characters: a-zA-Z0-9_-
    message: "Invalid '{path}': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'."
    param: "{path}"
    code: invalid_value
    source: https://github.com/Vortiago/mcp-azure-devops/pull/30
    date: 2025-06

  - check: name-pattern
    api: responses
    characters: a-zA-Z0-9_-
    message: "Invalid '{path}': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'."
    param: "{path}"
    code: invalid_value
    source: https://github.com/openai/codex/issues/8174
    date: 2025-12

  - &name-start
    check: name-start
    api: chat
    characters: a-zA-Z0-9
    param: "{path}"
    code: invalid_value
    source: https://github.com/router-for-me/CLIProxyAPI/pull/5837
    date: undated
  - {<<: *name-start, api: responses}

  - &duplicate-tool
    check: duplicate-tool
    api: chat
    message: Tool names must be unique.
    param: "{path}"
    source: https://github.com/decolua/9router/pull/3332
    date: 2026-08
  - {<<: *duplicate-tool, api: responses}

  - check: duplicate-namespace
    api: responses
    message: "Duplicate namespace name '{namespace}' in {path}. Namespace names must be unique."
    param: "{path}"
    source: https://github.com/openai/codex/issues/44378
    date: 2026-09

  - check: hosted-conflict
    api: responses
    message: "Invalid Value: 'tools'. Function 'image_gen.imagegen' conflicts with a hosted tool in the same request."
    param: tools
    source: https://github.com/openai/codex/issues/32208
    date: 2026-07

  - check: choice-without-tools
    api: chat
    message: "Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified."
    param: "{path}"
    source: https://github.com/vllm-project/vllm/pull/40311
    date: 2026-04

  - check: choice-without-tools
    api: responses
    message: "Invalid request content: A tool_choice was set on the request but no tools were specified."
    param: "{path}"
    source: https://github.com/jlcodes99/cockpit-tools/issues/1727
    date: 2026-07

  # No provider's wording is known. No model can obey such a choice.
  - check: choice-undeclared
    param: "{path}"
    code: invalid_value
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: call-unanswered
    api: chat
    message: "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: {value}"
    param: "messages.[{item}].role"
    source: https://github.com/sdcb/chats/pull/132
    date: 2026-04

  - check: call-unanswered
    api: responses
    message: "No tool output found for tool call {value}"
    param: input
    source: https://github.com/deepseek-ai/awesome-deepseek-integration/issues/740
    date: 2026-09

  - check: result-orphan
    api: chat
    message: "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'."
    param: "messages.[{item}].role"
    source: https://github.com/sdcb/chats/pull/132
    date: 2026-04

  - check: result-orphan
    api: responses
    message: "No tool call found for function call output with call_id {value}."
    param: input
    source: https://github.com/openai/codex/issues/17630
    date: 2026-04

  - check: duplicate-result
    api: chat
    message: "Duplicate tool call id {value} in tool results"
    param: "{path}"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: options-without-stream
    api: chat
    message: "The 'stream_options' parameter is only allowed when 'stream' is enabled."
    param: "{path}"
    source: https://github.com/BerriAI/litellm/issues/5803
    date: 2024-09

  # That it is refused without its header: https://github.com/decolua/9router/pull/2511
  - check: lite-request
    api: responses
    deny: [parallel-calls, no-header]
    message: "X-OpenAI-Internal-Codex-Responses-Lite requires `parallel_tool_calls` to be false."
    source: https://github.com/diegosouzapw/OmniRoute/issues/11707
    date: 2026-08
