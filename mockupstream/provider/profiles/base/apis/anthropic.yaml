# What Anthropic's Messages API refuses. The profile strict has these rules.
styles: [anthropic]
rules:
  - check: request-shape
    api: anthropic
    source: github.com/anthropics/anthropic-sdk-go v1.84.0
    date: 2026-10
  - check: tool-shape
    api: anthropic
    source: github.com/anthropics/anthropic-sdk-go v1.84.0
    date: 2026-10
  - check: choice-shape
    api: anthropic
    source: github.com/anthropics/anthropic-sdk-go v1.84.0
    date: 2026-10
  - check: name-length
    api: anthropic
    in: tools
    limit: 128
    message: "{place}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'"
    source: https://github.com/modelcontextprotocol/modelcontextprotocol/issues/1345
    date: 2025-08
  - check: name-pattern
    api: anthropic
    in: tools
    characters: a-zA-Z0-9_-
    message: "{place}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'"
    source: https://github.com/modelcontextprotocol/modelcontextprotocol/issues/1345
    date: 2025-08
  - check: duplicate-tool
    api: anthropic
    message: "tools: Tool names must be unique."
    source: https://github.com/anthropics/claude-code/issues/10687
    date: 2025-10
  - check: schema-root
    api: anthropic
    message: "{place}.custom.input_schema.type: Input should be 'object'"
    source: github.com/anthropics/anthropic-sdk-go v1.84.0
    date: 2026-10
  - check: schema-keyword
    api: anthropic
    message: "{place}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level"
    source: https://github.com/zereight/gitlab-mcp/issues/551
    date: 2026-06
  # No wording is known. No model can obey such a choice.
  - check: choice-undeclared
    api: anthropic
    source: github.com/anthropics/anthropic-sdk-go v1.84.0
    date: 2026-10
  - check: choice-under-thinking
    api: anthropic
    message: "Thinking may not be enabled when tool_choice forces tool use."
    source: https://github.com/can1357/oh-my-pi/issues/341
    date: 2026-03
  - check: call-id-pattern
    api: anthropic
    characters: a-zA-Z0-9_-
    message: "{place}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
    source: https://github.com/maximhq/bifrost/issues/5097
    date: 2026-07
  - check: duplicate-call-id
    api: anthropic
    message: "{place}: `tool_use` ids must be unique"
    source: https://github.com/anthropics/claude-code/issues/20700
    date: 2026-01
  - check: duplicate-result
    api: anthropic
    message: "{place}: each tool_use must have a single result. Found multiple `tool_result` blocks with id: {value}"
    source: pypi.org/project/litellm 1.108.22
    date: undated
  - check: call-unanswered
    api: anthropic
    message: "{entry}: `tool_use` ids were found without `tool_result` blocks immediately after: {value}. Each `tool_use` block must have a corresponding `tool_result` block in the next message."
    source: https://github.com/anthropics/claude-code/issues/7796
    date: 2025-09
  - check: result-orphan
    api: anthropic
    message: "{place}: unexpected `tool_use_id` found in `tool_result` blocks: {value}. Each `tool_result` block must have a corresponding `tool_use` block in the previous message."
    source: https://github.com/router-for-me/CLIProxyAPI/issues/497
    date: 2025-12
  - check: empty-content
    api: anthropic
    message: "messages: text content blocks must be non-empty"
    source: https://github.com/BerriAI/litellm/issues/22979
    date: 2026-03
  # Models before 4.6 take it, and then go on with that message in place of answering.
  - check: message-order
    api: anthropic
    not-last: [assistant]
    message: "This model does not support assistant message prefill. The conversation must end with a user message."
    source: https://github.com/ericc-ch/copilot-api/issues/261
    date: 2026-06
  - check: thinking-budget
    api: anthropic
    message: "`max_tokens` must be greater than `thinking.budget_tokens`."
    source: https://github.com/mirrorange/clove/issues/39
    date: 2026-01
  - check: cache-marks
    api: anthropic
    message: "A maximum of 4 blocks with cache_control may be provided. Found {actual}."
    source: https://github.com/griffinmartin/opencode-claude-auth/issues/121
    date: 2026-04
  - check: signature-invalid
    api: anthropic
    source: https://github.com/james-6-23/codex2api/issues/613
    date: 2026-09
