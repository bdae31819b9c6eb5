# The requests of Messages, after the parameter types of github.com/anthropics/anthropic-sdk-go v1.84.0, with its betas.
# Package wire/internal/schema explains the notation.
#
# The API refuses a member that it does not know, at any depth. Blocks that only its hosted tools have are not looked into.
objects:
  request:
    model!: text
    max_tokens!: integer
    messages!: "[message]+"
    system: string | [system-block]
    tools: "[tool]"
    tool_choice: choice
    thinking: thinking
    output_config: output-config
    output_format: format
    stream: bool
    temperature: number
    top_p: number
    top_k: integer
    stop_sequences: "[string]"
    metadata: metadata
    cache_control: mark
    service_tier: text
    speed: text
    inference_geo: string
    container: any
    diagnostics: object
    compaction: object
    context_management: object
    mcp_servers: "[object]"
    fallbacks: any
    fallback_credit_token: any
    "*": none
  metadata: {user_id: string, "*": none}
  mark: {type!: =ephemeral, ttl: text, scope: text, "*": none}
  output-config: {effort: =low | =medium | =high | =xhigh | =max, format: format, task_budget: object, "*": none}
  format: {type!: =json_schema, schema!: object, "*": none}
  budgeted-thinking: {type: any, budget_tokens!: integer, display: text, "*": none}
  free-choice: {type: any, disable_parallel_tool_use: bool, "*": none}
  named-choice: {type: any, name: text, disable_parallel_tool_use: bool, "*": none}
  no-choice: {type: any, "*": none}
  user-message: {role: any, content!: "string | [user-block]", "*": none}
  assistant-message: {role: any, content!: "string | [assistant-block]", "*": none}
  system-message: {content!: "string | [object]"}
  text-block: {type: any, text!: string, citations: "[object]", cache_control: mark, "*": none}
  image-block: {type: any, source!: image-source, transformations: object, cache_control: mark, "*": none}
  document-block: {type: any, source!: object, title: string, context: string, citations: object, cache_control: mark, "*": none}
  inline-image: {type: any, media_type!: =image/png | =image/jpeg | =image/gif | =image/webp, data!: text, "*": none}
  linked-image: {type: any, url!: text, "*": none}
  stored-image: {type: any, file_id!: text, "*": none}
  thinking-block: {type: any, thinking!: string, signature!: string, "*": none}
  redacted-block: {type: any, data!: string, "*": none}
  call-block: {type: any, id!: text, name!: text, input!: object, caller: object, toolset_name: string, cache_control: mark, "*": none}
  result-block:
    {type: any, tool_use_id!: text, content: "string | [result-part]", is_error: bool, toolset_name: string, cache_control: mark, "*": none}
  own-tool:
    type: any
    name: string
    description: string
    input_schema: object
    strict: bool
    defer_loading: bool
    eager_input_streaming: bool
    allowed_callers: "[string]"
    input_examples: "[object]"
    cache_control: mark
    "*": none
unions:
  message: {by: role, cases: {user: user-message, assistant: assistant-message, system: system-message}}
  system-block: {by: type, cases: {text: text-block}}
  user-block:
    by: type
    cases:
      text: text-block
      image: image-block
      document: document-block
      tool_result: result-block
      search_result: object
      container_upload: object
      mcp_tool_result: object
      tool_addition: object
      tool_removal: object
  assistant-block:
    by: type
    cases:
      text: text-block
      thinking: thinking-block
      redacted_thinking: redacted-block
      tool_use: call-block
      server_tool_use: object
      web_search_tool_result: object
      web_fetch_tool_result: object
      advisor_tool_result: object
      code_execution_tool_result: object
      bash_code_execution_tool_result: object
      text_editor_code_execution_tool_result: object
      tool_search_tool_result: object
      mcp_tool_use: object
      mcp_tool_result: object
      mcp_tool_listing: object
      container_upload: object
      compaction: object
      fallback: object
  result-part:
    by: type
    cases: {text: text-block, image: image-block, document: document-block, search_result: object, tool_reference: object, browser_state: object}
  image-source: {by: type, cases: {base64: inline-image, url: linked-image, file: stored-image}}
  thinking: {by: type, cases: {enabled: budgeted-thinking, adaptive: object, between_tools: object, disabled: object}}
  choice: {by: type, open: true, cases: {auto: free-choice, any: free-choice, tool: named-choice, none: no-choice}}
  tool: {by: type, absent: custom, open: true, cases: {custom: own-tool}}
