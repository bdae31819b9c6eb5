# What typed clients need of a reply, after the types of github.com/openai/openai-go/v3 v3.105.0.
# Package wire/internal/schema explains the notation.
#
# Those types also require logprobs, and that a response repeat the request's settings. OpenAI itself has
# sent replies without them, so clients do not count on them. What Codex needs has rules of its own.
objects:
  # An empty id tells a client that there is no response to go on from.
  response: {id!: string, created_at!: integer, model!: string, output!: "[item]"}
  failed-response: {id!: string, error!: failure}
  failure: {message!: string}

  response-event: {response!: response}
  failed-event: {response!: failed-response}
  item-event: {output_index!: integer, item!: opening-item}
  done-event: {output_index!: integer, item!: item}
  part-event: {item_id!: text, output_index!: integer, content_index!: integer, part!: object}
  text-delta: {item_id!: text, output_index!: integer, content_index!: integer, delta!: string}
  text-done: {item_id!: text, output_index!: integer, content_index!: integer, text!: string}
  summary-part-event: {item_id!: text, output_index!: integer, summary_index!: integer}
  summary-delta: {item_id!: text, output_index!: integer, summary_index!: integer, delta!: string}
  call-delta: {item_id!: text, output_index!: integer, delta!: string}
  arguments-done: {item_id!: text, output_index!: integer, arguments!: string}

  opening-item: {type!: text}
  message: {id!: text, role!: text, status!: text, content!: "[part]"}
  text-part: {text!: string, annotations!: "[object]"}
  reasoning: {id!: text, summary!: "[object]"}

unions:
  event:
    by: type
    open: true
    cases:
      response.created: response-event
      response.in_progress: response-event
      response.completed: response-event
      response.incomplete: response-event
      response.failed: failed-event
      response.output_item.added: item-event
      response.output_item.done: done-event
      response.content_part.added: part-event
      response.content_part.done: part-event
      response.output_text.delta: text-delta
      response.output_text.done: text-done
      response.reasoning_text.delta: text-delta
      response.reasoning_summary_part.added: summary-part-event
      response.reasoning_summary_text.delta: summary-delta
      response.function_call_arguments.delta: call-delta
      response.function_call_arguments.done: arguments-done
      response.custom_tool_call_input.delta: call-delta
      "": opening-item # it has no type
  item: {by: type, open: true, cases: {message: message, reasoning: reasoning}}
  part: {by: type, open: true, cases: {output_text: text-part}}
