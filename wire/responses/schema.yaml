# The requests of the Responses API, after the parameter types of github.com/openai/openai-go/v3 v3.105.0.
# Package wire/internal/schema explains the notation.
#
# What those types require and Codex leaves out is optional: an item's id and status, an image's detail,
# a text's annotations. What Codex adds is here too. The tool choice and the types of tool are for the
# profiles' rules.
objects:
  request:
    model!: text
    input!: string | [item]+
    instructions: string
    generate: none # these two belong in a frame of a WebSocket
    type: none
    tools: "[tool]"
    tool_choice: any
    parallel_tool_calls: bool
    stream: bool
    stream_options: stream-options
    text: text-options
    reasoning: reasoning-options
    include: "[text]"
    max_output_tokens: integer
    max_tool_calls: integer
    temperature: number
    top_p: number
    top_logprobs: integer
    truncation: =auto | =disabled
    store: bool
    previous_response_id: string
    conversation: string | object
    context_management: "[object]"
    background: bool
    background_options: object
    metadata: object
    client_metadata: object # Codex
    user: string
    safety_identifier: string
    service_tier: text
    prompt: object
    prompt_cache_key: string
    prompt_cache_options: object
    prompt_cache_retention: text
    access_programs: object
    image: object
    moderation: object
    # These are Chat Completions'.
    audio: foreign
    frequency_penalty: foreign
    function_call: foreign
    functions: foreign
    logit_bias: foreign
    logprobs: foreign
    max_completion_tokens: foreign
    max_tokens: foreign
    messages: foreign
    modalities: foreign
    n: foreign
    prediction: foreign
    presence_penalty: foreign
    reasoning_effort: foreign
    response_format: foreign
    seed: foreign
    stop: foreign
    verbosity: foreign
    web_search_options: foreign

  stream-options: {include_obfuscation: bool, include_usage: foreign}
  text-options: {format: text-format, verbosity: text}
  json-schema-format: {name!: text, schema!: object, strict: bool, description: string, json_schema: foreign}
  reasoning-options: {effort: text, summary: text, generate_summary: text, context: text, mode: text}

  input-message: {content!: "string | [input-part]", id: string, status: &status =in_progress | =completed | =incomplete}
  assistant-message:
    content!: string | [assistant-part]
    id: string
    status: *status
    phase: =commentary | =final_answer
    tool_calls: foreign
    reasoning_content: foreign
  agent-message: {content!: "[input-part]", id: string, author: string, recipient: string} # Codex

  text-part: {text!: string}
  output-text-part: {text!: string, annotations: "[object]", logprobs: "[object]"}
  refusal-part: {refusal!: string}
  image-part: {image_url: text, file_id: text, detail: =auto | =low | =high | =original}
  file-part: {file_data: string, file_id: string, file_url: string, filename: string}
  encrypted: {encrypted_content!: string, id: string}

  function-call: {call_id!: text, name!: text, arguments!: string, namespace: string, id: string, status: *status, function: foreign}
  function-output: {output!: "string | [input-part]", call_id: string, id: string, status: *status, tool_call_id: foreign}
  custom-call: {call_id!: text, name!: text, input!: string, namespace: string, id: string, status: string}
  custom-output: {output!: "string | [input-part]", call_id!: string, id: string, tool_call_id: foreign}
  search-call: {arguments!: any, call_id: string, id: string, status: *status, execution: &execution =client | =server}
  search-output: {tools!: "[tool]", call_id: string, id: string, status: *status, execution: *execution}
  additional-tools: {tools!: "[tool]", role!: =developer, id: string}
  reasoning: {summary!: "[summary-part]", content: "[reasoning-part]", encrypted_content: string, id: string, status: *status}
  web-search-call: {action: object, id: string, status: string}
  image-call: {result: string, id: string, status: string}
  reference: {id!: text, type: =item_reference, "*": none}

  function: {name!: text, description: string, parameters: object, strict: bool, defer_loading: bool, function: foreign}
  custom: {name!: text, description: string, format: custom-format, defer_loading: bool, custom: foreign}
  grammar-format: {definition!: string, syntax!: =lark | =regex, grammar: foreign}
  namespace: {name!: text, description: string, tools!: "[child]"}
  search: {description: string, parameters: object, execution: *execution}
  web-search: {external_web_access: bool, search_content_types: "[string]", search_context_size: text, filters: object, user_location: object}

unions:
  item:
    by: type
    cases:
      "": untyped-item
      message: message
      agent_message: agent-message
      function_call: function-call
      function_call_output: function-output
      custom_tool_call: custom-call
      custom_tool_call_output: custom-output
      tool_search_call: search-call
      tool_search_output: search-output
      additional_tools: additional-tools
      reasoning: reasoning
      web_search_call: web-search-call
      image_generation_call: image-call
      compaction: encrypted
      compaction_summary: encrypted # Codex
      item_reference: reference
      # Translators pass these on or drop them, so their members are not described.
      apply_patch_call: object
      apply_patch_call_output: object
      code_interpreter_call: object
      compaction_trigger: object
      computer_call: object
      computer_call_output: object
      configuration_update: object
      file_search_call: object
      local_shell_call: object
      local_shell_call_output: object
      mcp_approval_request: object
      mcp_approval_response: object
      mcp_call: object
      mcp_list_tools: object
      program: object
      program_output: object
      shell_call: object
      shell_call_output: object
  message:
    by: role
    cases: &roles {user: input-message, system: input-message, developer: input-message, assistant: assistant-message}
  untyped-item:
    by: role
    cases: {<<: *roles, "": reference}
  input-part:
    by: type
    cases: &input-parts {input_text: text-part, input_image: image-part, input_file: file-part, encrypted_content: encrypted}
  assistant-part:
    by: type
    cases: {<<: *input-parts, output_text: output-text-part, refusal: refusal-part}
  summary-part: {by: type, cases: {summary_text: text-part}}
  reasoning-part: {by: type, cases: {reasoning_text: text-part, text: text-part}} # Codex has both
  tool:
    by: type
    open: true
    cases: {function: function, custom: custom, namespace: namespace, tool_search: search, web_search: web-search}
  child: {by: type, absent: function, open: true, cases: {function: function, custom: custom}}
  custom-format: {by: type, cases: {text: object, grammar: grammar-format}}
  text-format: {by: type, cases: {text: object, json_object: object, json_schema: json-schema-format}}
