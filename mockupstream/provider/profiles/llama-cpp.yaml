# Written by toolcert survey on 2027-01-04.
# The provider took a request that breaks each of these rules, which every profile has:
#   anthropic, request-shape
#   chat, call-shape
#   chat, request-shape
#   responses, request-shape
summary: llama.cpp's server with --jinja and SmolLM2-135M-Instruct, a model without vision
styles: [chat, responses, responses-flat, anthropic]
rules:
  - check: tool-type
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    allow: [function]
    status: 500
    message: |-
      Failed to parse tools: Unsupported tool type: {"type":"{value}","{value}":{"name":"{name}"}}; tools = [
        {
          "type": "{value}",
          "{value}": {
            "name": "{name}"
          }
        }
      ]
    type: server_error
  - check: tool-shape
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    status: 500
    message: |-
      Failed to parse tools: Missing tool function: {"type":"function","name":"probe"}; tools = [
        {
          "type": "function",
          "name": "probe"
        }
      ]
    type: server_error
  - check: item-shape
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: []
  - check: foreign-member
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    allow: [max_output_tokens, reasoning]
  - check: member-refused
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: [reasoning_format]
    status: 500
    message: 'Unknown reasoning format: parsed'
    type: server_error
  - check: part-refused
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: [image_url, file]
    status: 500
    message: 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'
    type: server_error
  - check: choice-shape
    api: chat
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    allow: []
    message: 'Invalid {path}: any'
    type: invalid_request_error
  - check: tool-type
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: []
  - check: tool-shape
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    status: 500
    message: |-
      Failed to parse tools: [json.exception.out_of_range.403] key 'name' not found; tools = [
        {
          "type": "function",
          "function": {
            "function": {
              "name": "probe"
            },
            "strict": true
          }
        }
      ]
    type: server_error
  - check: foreign-member
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    allow: [max_tokens, reasoning_effort]
  - check: call-shape
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    message: Cannot determine type of 'item'
    type: invalid_request_error
  - check: item-type
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: [custom_tool_call, tool_search_call, additional_tools, agent_message, web_search_call]
    message: Cannot determine type of 'item'
    type: invalid_request_error
  - check: part-refused
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    deny: [input_image, input_file]
    status: 500
    message: 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'
    type: server_error
  - check: choice-shape
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    allow: [apply_patch, code_interpreter, computer, computer_use, computer_use_preview, file_search, image_generation, mcp, programmatic_tool_calling, shell, web_search, web_search_2025_08_26, web_search_preview, web_search_preview_2025_03_11]
    message: 'Invalid {path}: any'
    type: invalid_request_error
  - check: result-without-id
    api: responses
    source: a survey of llama.cpp b9222
    date: "2027-01-04"
    message: Cannot determine type of 'item'
    type: invalid_request_error
habits:
  source: a survey of llama.cpp b9222
  date: "2027-01-04"
envelope:
  body: '{"error":{"code":{status},"message":{message},"type":{type}}}'
unknown:
  - 'chat, the shapes of a streamed call: the model made no call'
  - 'responses, encrypted-content: its control was refused; HTTP 400: item[''content''] is not an array'
  - 'responses, member-refused reasoning: its control was refused; HTTP 400: item[''content''] is not an array'
  - 'responses, item-id-prefix "custom_tool_call": its control was not taken; a rule that is already known refuses it'
  - 'responses, item-id-prefix "reasoning": its control was not taken; HTTP 400: item[''content''] is not an array'
  - 'responses, the shapes of a streamed call: the model made no call'
  - 'responses, whether a namespace reaches the model: the model made no call'
  - 'gemini, every rule: the plainest request was not taken; HTTP 404: File Not Found'
