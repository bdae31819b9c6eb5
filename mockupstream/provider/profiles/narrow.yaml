# No one provider. It has the refusals that are reported most often of those that copy OpenAI's APIs, so a
# translator that passes here is likely to work with one that has no profile. It sends its reasoning, and wants it back.
summary: The usual refusals of OpenAI-compatible providers together, for one that has no profile
extends: strict
styles: [chat, responses-flat]
habits:
  reasoning: true
  source: https://github.com/router-for-me/CLIProxyAPI/issues/3451
  date: 2026-05
rules:
  - check: tool-type
    api: chat
    allow: [function]
    source: pypi.org/project/mistralai 3.14.0
    date: undated

  - check: tool-type
    api: responses
    allow: [function, mcp]
    message: "tool type '{value}' is not supported by this gateway phase."
    source: https://github.com/lidge-jun/opencodex/issues/1158
    date: undated

  - check: item-type
    api: responses
    allow: [message, reasoning, function_call, function_call_output]
    source: https://github.com/router-for-me/CLIProxyAPI/issues/4434
    date: undated

  - check: item-shape
    api: chat
    allow: [system, user, assistant, tool]
    source: https://github.com/BenedictKing/ccx/issues/149
    date: 2026-05

  - check: item-shape
    api: responses
    allow: [system, user, assistant]
    source: https://github.com/Wei-Shaw/sub2api/pull/4830
    date: undated

  # For two messages of the model's in a row: https://github.com/microsoft/autogen/pull/7229. A model that takes them
  # learns to stop behind its text: https://github.com/farion1231/cc-switch/pull/7280
  - check: message-order
    api: chat
    not-after: {system: [system, user, assistant, tool], assistant: [assistant]}
    source: https://github.com/vllm-project/vllm/issues/41114
    date: 2026-04

  - check: member-refused
    api: chat
    allow: [model, messages, tools, tool_choice, parallel_tool_calls, stream, stream_options, max_tokens, temperature, top_p, stop, response_format, reasoning_effort, thinking]
    source: pypi.org/project/mistralai 3.14.0, pypi.org/project/groq 1.7.0
    date: undated

  - check: member-refused
    api: responses
    allow: [model, input, instructions, tools, tool_choice, parallel_tool_calls, stream, store, previous_response_id, max_output_tokens, temperature, top_p, reasoning, text]
    source: https://github.com/lidge-jun/opencodex/issues/4853
    date: 2026-09

  # For phase: https://github.com/openai/codex/issues/10834
  - check: member-refused
    api: responses
    in: message
    deny: [phase, internal_chat_message_metadata_passthrough]
    source: https://github.com/caozhiyuan/copilot-api/issues/308
    date: 2026-07

  - check: value-refused
    api: chat
    field: reasoning_effort
    deny: [xhigh, max]
    source: https://github.com/NOirBRight/CodexHub/pull/519
    date: undated

  - check: value-refused
    api: responses
    field: reasoning.effort
    deny: [xhigh, max]
    source: https://github.com/NOirBRight/CodexHub/pull/519
    date: undated

  - check: value-refused
    api: chat
    field: response_format.type
    deny: [json_schema]
    message: This response_format type is unavailable now
    source: https://github.com/llm-exe/llm-exe/issues/662
    date: 2026-07

  - check: part-refused
    api: chat
    deny: [image_url, file]
    source: the refusals of llama.cpp with a model that has no vision
    date: 2027-01-04

  - check: part-refused
    api: responses
    deny: [input_image, input_file]
    source: the refusals of llama.cpp with a model that has no vision
    date: 2027-01-04

  - check: name-start
    characters: a-zA-Z
    source: https://github.com/MoonshotAI/kimi-cli/issues/1773
    date: 2026-04

  - check: tool-count
    limit: 128
    source: https://github.com/duolahypercho/codex-router/issues/449
    date: 2026-08

  - check: empty-tools
    source: https://github.com/vllm-project/vllm/pull/40311
    date: 2026-04

  - check: parallel-without-tools
    api: chat
    source: https://github.com/Upsonic/Upsonic/issues/323
    date: undated

  - check: schema-root
    source: https://github.com/openai/codex/issues/37786
    date: 2026-08

  - check: schema-items
    source: https://github.com/ogx-ai/ogx/issues/3602
    date: 2025-09

  - check: schema-recursive
    source: https://github.com/duolahypercho/codex-router/issues/792
    date: 2026-09

  - check: schema-ref-type
    source: https://github.com/openai/codex/issues/41233
    date: 2026-08

  - check: choice-null
    api: chat
    source: https://github.com/brianpetro/obsidian-smart-connections/issues/942
    date: 2024-12

  - check: choice-unsupported
    allow: [auto]
    source: https://github.com/can1357/oh-my-pi/pull/11635
    date: undated

  - check: call-id
    api: chat
    limit: 40
    source: https://github.com/microsoft/autogen/issues/6377
    date: undated

  - check: call-id
    api: responses
    limit: 64
    source: https://github.com/orchidfiles/ungate/issues/26
    date: 2026-07

  - check: duplicate-call-id
    api: chat
    source: https://github.com/BuilderIO/agent-native/pull/2312
    date: 2026-07

  - check: call-arguments
    message: "invalid params, invalid function arguments json string, tool_call_id: {value} (2013)"
    source: https://github.com/farion1231/cc-switch/issues/4531
    date: undated

  - check: call-unanswered
    api: responses
    adjacent: true
    source: https://github.com/deepseek-ai/awesome-deepseek-integration/issues/740
    date: 2026-09

  - check: result-without-id
    api: responses
    source: https://github.com/farion1231/cc-switch/issues/7074
    date: undated

  - check: reasoning-replay
    api: chat
    field: reasoning_content
    all-turns: true
    message: "The `reasoning_content` in the thinking mode must be passed back to the API."
    source: https://api-docs.deepseek.com/guides/thinking_mode
    date: 2026-08

  - check: reasoning-replay
    api: responses
    source: https://github.com/fish2lab/DSCodex/pull/10
    date: 2026-08

  - check: result-text
    api: responses
    source: https://github.com/sgl-project/sglang/issues/33867
    date: undated
