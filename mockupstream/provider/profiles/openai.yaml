summary: OpenAI
extends: base/sdk
styles: [chat, responses, responses-flat]
hosted-tools: [web_search, image_generation] # https://github.com/Soju06/codex-lb/pull/930
rules:
  - check: name-length
    api: chat
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/nanbingxyz/5ire/issues/403
    date: 2026-01

  - check: name-pattern
    api: chat
    characters: a-zA-Z0-9_-
    message: "Invalid '{path}': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'."
    param: "{path}"
    code: invalid_value
    source: https://github.com/Vortiago/mcp-azure-devops/pull/30
    date: 2025-06

  - check: tool-count
    api: chat
    limit: 128
    message: "Invalid '{path}': array too long. Expected an array with maximum length {limit}, but got an array with length {count} instead."
    param: "{path}"
    code: array_above_max_length
    source: https://github.com/musistudio/claude-code-router/issues/686
    date: 2025-08

  - check: call-count
    api: chat
    limit: 128
    message: "Invalid '{path}': array too long. Expected an array with maximum length {limit}, but got an array with length {count} instead."
    param: "{path}"
    code: array_above_max_length
    source: https://github.com/openai/openai-dotnet/issues/317
    date: 2024-12

  - check: call-id
    api: chat
    limit: 40
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/microsoft/autogen/issues/6377
    date: undated

  - check: call-unanswered
    api: chat
    message: "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: {value}"
    param: "messages.[{item}].role"
    source: https://github.com/sdcb/chats/pull/132
    date: 2026-04

  - check: result-orphan
    api: chat
    message: "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'."
    param: "messages.[{item}].role"
    source: https://github.com/sdcb/chats/pull/132
    date: 2026-04

  - check: choice-without-tools
    api: chat
    message: "Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified."
    param: "{path}"
    source: https://github.com/vllm-project/vllm/pull/40311
    date: 2026-04

  - check: parallel-without-tools
    api: chat
    message: "Invalid value for 'parallel_tool_calls': 'parallel_tool_calls' is only allowed when 'tools' are specified."
    param: "{path}"
    source: https://github.com/Upsonic/Upsonic/issues/323
    date: undated

  - check: empty-tools
    api: chat
    param: "{path}"
    source: https://github.com/vllm-project/vllm/pull/40311
    date: 2026-04

  - check: name-length
    api: responses
    limit: 128
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/mcowger/plexus/issues/719
    date: 2026-07

  - check: name-pattern
    api: responses
    characters: a-zA-Z0-9_-
    message: "Invalid '{path}': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'."
    param: "{path}"
    code: invalid_value
    source: https://github.com/openai/codex/issues/8174
    date: 2025-12

  - check: call-id
    api: responses
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/orchidfiles/ungate/issues/26
    date: 2026-07

  # The list holds the types whose ids are checked. For compaction: https://github.com/Soju06/codex-lb/pull/1815
  - check: item-id-prefix
    api: responses
    deny: [function_call, custom_tool_call, message, reasoning, compaction]
    message: "Invalid '{path}': '{value}'. Expected {expected}."
    param: "{path}"
    code: invalid_value
    source: https://github.com/continuedev/continue/issues/11494
    date: undated

  - check: result-orphan
    api: responses
    message: "No tool call found for function call output with call_id {value}."
    param: input
    source: https://github.com/openai/codex/issues/17630
    date: 2026-04

  - check: call-namespace
    api: responses
    message: "Missing namespace for function_call '{name}'. It does not exist in the default namespace. Round-trip the model's function_call item with its namespace field included."
    source: https://github.com/experientiallabs/experiential/pull/784
    date: 2026-09

  - check: reserved-namespace
    api: responses
    deny: [computer, browser]
    message: "Invalid Value: 'tools'. Function '{namespace}.{value}' not allowed in namespace '{namespace}'."
    source: https://github.com/Yeachan-Heo/gajae-code/pull/3339
    date: 2026-07

  - check: hosted-conflict
    api: responses
    message: "Invalid Value: 'tools'. Function 'image_gen.imagegen' conflicts with a hosted tool in the same request."
    param: tools
    source: https://github.com/openai/codex/issues/32208
    date: 2026-07

  - check: deferred-without-search
    api: responses
    message: "Invalid Value: 'tools.defer_loading'. Deferred tools require tools.tool_search."
    param: tools.defer_loading
    source: https://github.com/router-for-me/CLIProxyAPI/issues/3008
    date: 2026-04

  - check: choice-without-tools
    api: responses
    deny: [required]
    message: "Tool choice 'required' must be specified with 'tools' parameter."
    source: https://github.com/diegosouzapw/OmniRoute/pull/13864
    date: 2026-09

  - check: call-unanswered
    api: responses
    message: "No tool output found for function call {value}."
    param: input
    source: https://github.com/openai/codex/issues/93
    date: 2025-04

  - check: schema-root
    message: 'Invalid schema for function ''{name}'': schema must be a JSON Schema of ''type: "object"'', got ''{actual}''.'
    param: "{path}"
    code: invalid_function_parameters
    source: https://github.com/vercel/ai/issues/7005
    date: 2025-07

  - check: schema-items
    message: "Invalid schema for function '{name}': array schema missing items."
    param: "{path}"
    code: invalid_function_parameters
    source: https://github.com/ogx-ai/ogx/issues/3602
    date: 2025-09

  # Reported of the backend that Codex uses under a ChatGPT login.
  - check: member-refused
    api: responses
    in: reasoning
    deny: [content]
    message: "Invalid '{path}': array too long. Expected an array with maximum length 0, but got an array with length 1 instead."
    param: "{path}"
    code: array_above_max_length
    source: https://github.com/router-for-me/CLIProxyAPI/issues/5825
    date: 2026-09

  # The reasoning models, which are those that Codex is used with.
  - check: member-refused
    api: chat
    deny: [max_tokens]
    message: "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    param: max_tokens
    code: unsupported_parameter
    source: https://github.com/langflow-ai/openrag/issues/398
    date: 2025-11

  - check: options-without-stream
    api: chat
    message: "The 'stream_options' parameter is only allowed when 'stream' is enabled."
    param: "{path}"
    source: https://github.com/BerriAI/litellm/issues/5803
    date: 2024-09

  # Of reasoning without it, and store false: https://github.com/vercel/ai/issues/7543
  - check: encrypted-content
    api: responses
    message: "The encrypted content for item {value} could not be verified. Reason: Encrypted content could not be decrypted or parsed."
    code: invalid_encrypted_content
    source: https://github.com/miuuyy/codex-chatgpt-web/issues/249
    date: 2026-08

  # For reasoning.context: https://github.com/looplj/axonhub/pull/2235
  # That it is refused without its header: https://github.com/decolua/9router/pull/2511
  - check: lite-request
    api: responses
    deny: [parallel-calls, no-context, no-header]
    message: "X-OpenAI-Internal-Codex-Responses-Lite requires `parallel_tool_calls` to be false."
    source: https://github.com/diegosouzapw/OmniRoute/issues/11707
    date: 2026-08
