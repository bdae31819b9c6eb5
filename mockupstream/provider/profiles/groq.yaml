summary: Groq
extends: base/compatible
styles: [chat, responses-flat]
envelope:
  body: '{"error":{"message":{message},"type":{type}}}'
rules:
  - check: tool-count
    limit: 128
    message: "'tools' : maximum number of items is {limit}"
    source: https://github.com/duolahypercho/codex-router/issues/449
    date: 2026-08

  - check: choice-null
    api: chat
    message: "Only allowed string values for 'tool_choice' are none, auto, and required"
    source: https://github.com/brianpetro/obsidian-smart-connections/issues/942
    date: 2024-12

  - check: name-length
    api: chat
    limit: 64
    source: pypi.org/project/groq 1.7.0
    date: undated

  - check: name-pattern
    api: chat
    characters: a-zA-Z0-9_-
    source: pypi.org/project/groq 1.7.0
    date: undated

  - check: tool-type
    api: chat
    allow: [function, browser_search, code_interpreter, mcp]
    source: pypi.org/project/groq 1.7.0
    date: undated

  - check: member-refused
    api: chat
    in: assistant
    deny: [reasoning_content]
    message: "'messages.{item}' : for 'role:assistant' the following must be satisfied[('messages.{item}' : property '{value}' is unsupported)]"
    source: https://github.com/janhq/jan/issues/8136
    date: 2026-05

  # The list is that of its SDK, with stream_options.
  - check: member-refused
    api: chat
    allow: [messages, model, citation_options, compound_custom, disable_tool_validation, documents, exclude_domains, frequency_penalty, function_call, functions, include_domains, include_reasoning, logit_bias, logprobs, max_completion_tokens, max_tokens, metadata, n, parallel_tool_calls, presence_penalty, reasoning_effort, reasoning_format, response_format, search_settings, seed, service_tier, stop, store, stream, stream_options, temperature, tool_choice, tools, top_logprobs, top_p, user]
    message: "property '{value}' is unsupported"
    source: https://github.com/eigent-ai/eigent/issues/1827
    date: 2026-07
