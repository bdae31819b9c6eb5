summary: Mistral
extends: base/compatible
styles: [chat]
envelope:
  body: '{"object":"error","message":{message},"type":{type},"param":{param},"code":{code}}'
habits:
  call-id-length: 9
  source: https://github.com/editor-code-assistant/eca/issues/233
  date: 2025-12
rules:
  - check: name-length
    limit: 64
    message: "Function name was {name} but must be a-z, A-Z, 0-9, or contain underscores and dashes, with a maximum length of 64."
    source: https://github.com/Kochava-Studios/witsy/pull/164
    date: 2025-04

  - check: name-pattern
    characters: a-zA-Z0-9_-
    message: "Function name was {name} but must be a-z, A-Z, 0-9, or contain underscores and dashes, with a maximum length of 64."
    source: https://github.com/Kochava-Studios/witsy/pull/164
    date: 2025-04

  - check: call-id
    minimum: 9
    limit: 9
    characters: a-zA-Z0-9
    message: "Tool call id was {value} but must be a-z, A-Z, 0-9, with a length of 9."
    type: invalid_function_call
    code: "3280"
    source: https://github.com/editor-code-assistant/eca/issues/233
    date: 2025-12

  - check: choice-shape
    api: chat
    allow: [any]
    source: pypi.org/project/mistralai 3.14.0
    date: undated

  - check: item-shape
    api: chat
    allow: [system, user, assistant, tool]
    status: 422
    source: pypi.org/project/mistralai 3.14.0
    date: undated

  # The live API was seen to refuse user after tool too, in 2025-12. Its validator now allows that.
  - check: message-order
    api: chat
    not-after: {system: [assistant, tool], tool: [system, user]}
    message: "Unexpected role '{value}' after role '{actual}'"
    type: invalid_request_message_order
    code: "3230"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: message-order
    api: chat
    not-last: [assistant]
    message: Expected last role User or Tool (or Assistant with prefix True) for serving but got assistant
    type: invalid_request_message_order
    code: "3230"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: call-unanswered
    api: chat
    message: Not the same number of function calls and responses
    type: invalid_request_message_order
    code: "3230"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: result-orphan
    api: chat
    message: "Unexpected tool call id {value} in tool results"
    type: invalid_request_message_order
    code: "3230"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: duplicate-result
    api: chat
    message: "Duplicate tool call id {value} in tool results"
    type: invalid_request_message_order
    code: "3230"
    source: pypi.org/project/mistral-common 1.13.1
    date: undated

  - check: member-refused
    api: chat
    in: assistant
    deny: [reasoning_content]
    status: 422
    message: "{path}: Extra inputs are not permitted"
    source: https://github.com/charmbracelet/crush/issues/1590
    date: 2025-12

  # The list is that of its SDK, with stream_options, of which no refusal is known after 2025-08.
  - check: member-refused
    api: chat
    allow: [model, messages, temperature, top_p, max_tokens, stream, stream_options, stop, random_seed, metadata, response_format, tools, tool_choice, presence_penalty, frequency_penalty, min_tokens, repetition_penalty, top_k, logprobs, top_logprobs, prompt_logprobs, top_prompt_logprobs, n, prediction, parallel_tool_calls, reasoning_effort, prompt_mode, guardrails, prompt_cache_key, service_tier, watermarking, safe_prompt]
    status: 422
    message: "{path}: Extra inputs are not permitted"
    source: https://github.com/editor-code-assistant/eca/issues/315
    date: 2026-02

  - check: part-refused
    api: chat
    deny: [file]
    source: pypi.org/project/mistral-common 1.13.1
    date: undated
