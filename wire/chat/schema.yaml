# The requests of Chat Completions, after the parameter types of github.com/openai/openai-go/v3 v3.105.0.
# Package wire/internal/schema explains the notation.
#
# Beyond those types, OpenAI refuses empty lists of messages and of calls (openai/openai-node#1341).
# Words that differ by
# provider, such as a reasoning effort, are any string. The tool choice and the types of tool are
# for the profiles' rules.
objects:
  request:
    model!: text
    messages!: "[message]+"
    tools: "[tool]"
    tool_choice: any
    parallel_tool_calls: bool
    stream: bool
    stream_options: stream-options
    response_format: response-format
    reasoning_effort: text
    verbosity: text
    max_tokens: integer
    max_completion_tokens: integer
    temperature: number
    top_p: number
    frequency_penalty: number
    presence_penalty: number
    logit_bias: object
    logprobs: bool
    top_logprobs: integer
    n: integer
    seed: integer
    stop: string | [string]
    store: bool
    metadata: object
    user: string
    safety_identifier: string
    service_tier: text
    prompt_cache_key: string
    prompt_cache_options: object
    prompt_cache_retention: text
    audio: object
    modalities: "[string]"
    moderation: object
    prediction: object
    web_search_options: object
    functions: "[function]"
    function_call: string | object
    # These are the Responses API's.
    access_programs: foreign
    generate: foreign
    type: foreign
    background: foreign
    background_options: foreign
    client_metadata: foreign
    context_management: foreign
    conversation: foreign
    image: foreign
    include: foreign
    input: foreign
    instructions: foreign
    max_output_tokens: foreign
    max_tool_calls: foreign
    previous_response_id: foreign
    prompt: foreign
    reasoning: foreign
    text: foreign
    truncation: foreign

  stream-options: {include_usage: bool, include_obfuscation: bool}
  json-schema-format: {json_schema!: json-schema}
  json-schema: {name!: text, schema: object, strict: bool, description: string}

  prompt-message: {content!: "string | [prompt-part]", name: string}
  user-message: {content!: "string | [user-part]", name: string}
  assistant-message:
    content: string | [assistant-part]
    tool_calls: "[call]+"
    refusal: string
    name: string
    audio: object
    function_call: function-target
    reasoning_content: string # not OpenAI's, but alike wherever it exists
  tool-message: {content!: "string | [prompt-part]", tool_call_id!: text, call_id: foreign, output: foreign}
  function-message: {name!: text, content: string}

  text-part: {text!: string}
  refusal-part: {refusal!: string}
  image-part: {image_url!: image, detail: foreign}
  image: {url!: text, detail: =auto | =low | =high | =original}
  audio-part: {input_audio!: audio}
  audio: {data!: text, format!: text}
  file-part: {file!: file}
  file: {file_data: string, file_id: string, filename: string}

  function-call: {id!: text, function!: function-target, call_id: foreign}
  function-target: {name!: text, arguments!: string}
  custom-call: {id!: text, custom!: custom-target, call_id: foreign}
  custom-target: {name!: text, input!: string}

  function-tool: {function!: function, parameters: foreign, strict: foreign, defer_loading: foreign}
  function: {name!: text, description: string, parameters: object, strict: bool, defer_loading: foreign}
  custom-tool: {custom!: custom}
  custom: {name!: text, description: string, format: custom-format}
  grammar-format: {grammar!: grammar}
  grammar: {definition!: string, syntax!: =lark | =regex}

unions:
  message:
    by: role
    cases:
      system: prompt-message
      developer: prompt-message
      user: user-message
      assistant: assistant-message
      tool: tool-message
      function: function-message
  prompt-part: {by: type, cases: {text: text-part}}
  user-part: {by: type, cases: {text: text-part, image_url: image-part, input_audio: audio-part, file: file-part}}
  assistant-part: {by: type, cases: {text: text-part, refusal: refusal-part}}
  call: {by: type, cases: {function: function-call, custom: custom-call}}
  tool: {by: type, open: true, cases: {function: function-tool, custom: custom-tool}}
  custom-format: {by: type, cases: {text: object, grammar: grammar-format}}
  response-format: {by: type, cases: {text: object, json_object: object, json_schema: json-schema-format}}
