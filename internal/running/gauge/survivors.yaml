# Why the mutants that the judge passes do no harm. The reasons are model-written and model-reviewed.
# A mutant is "STYLE MESSAGE PLACE: CHANGE". In a pattern * is any text, and (a|b) is either.

# The upstream request
- why: The translator picks the model, and whether it streams. The recorded reply stays the same, so the client is served.
  mutants: ["* request model: (change|cut|double)", "* request stream: (change|delete|rename)"]
- why: The value is the API's default, or the request has no tool for it to apply to.
  mutants: ["* request (parallel_tool_calls|tool_choice): delete"]
- why: A label, which does not change the answer.
  mutants:
    - "responses* request client_metadata*"
    - "responses* request prompt_cache_key: (change|cut|double)"
    - "* request (response_format.json_schema|text.format).name: (change|cut|double)"
- why: The list is a set, so a repeat or another order says the same.
  mutants: ["* request *(include|required|enum)[]: double", "* request *enum[]: swap with []"]
- why: The order of tools says nothing.
  mutants: ["* request *tools[(function|custom|namespace|tool_search|web_search)]: swap with *"]
- why: >
    A tool may have any legal alias. The recorded model still calls the old one, which is then the model's fault. A real model
    would call the new one, and the rules on returned calls would apply.
  mutants:
    - "chat request tools[function].function.name: (change|cut|double)"
    - "responses* request *tools[(function|custom|namespace)].name: (change|cut|double)"
- why: The text is all there, and what stands beside it counts as added by the translator.
  mutants: ["* request *.description: double"]
- why: Only the marker was cut off the description of a custom tool, which may be adapted to its function.
  mutants: ["chat request tools[function].function.description: cut"]
- why: Codex's stock description of a namespace tells only its name.
  mutants: ["responses request *tools[namespace].description: (change|cut|delete|rename)"]
- why: Without additionalProperties a function that is not strict takes the same arguments, and some providers refuse the keyword.
  mutants: ["* request *.parameters.additionalProperties: *"]
- why: >
    The schema of a function that stands for a search or a custom tool is the translator's own. It still has a string for the query
    or the input.
  mutants:
    - "(chat|responses-flat) request *.parameters.properties.(limit|limit.type|query.description|input.description): *"
    - "chat request *.parameters.required: (delete|rename)"
- why: A child without a type is a function. Some clients send it so.
  mutants: ["responses request *tools[namespace].tools[function].type: (delete|retype)"]
- why: The tool is then offered at once.
  mutants: ["responses request *.defer_loading: (change|delete)"]
- why: A hosted tool may be left out, and the model is not hurt by its repeat.
  mutants: ["responses* request tools[web_search]: (delete|double)"]
- why: The request offers no such hosted tool, so the record of its earlier use may go.
  mutants: ["responses* request input[(web_search_call|image_generation_call)]*", "responses* request input[assistant]: swap with [image_generation_call]"]
- why: The model does not read ids and statuses. The profile openai checks the prefix of an id.
  mutants: ["responses* request input[*].(id|status): *"]
- why: An item with a role is a message, and Codex itself sends text without annotations.
  mutants:
    - "responses* request input[(user|developer|assistant)].type: (delete|rename|retype)"
    - "responses* request input[assistant].content[output_text].(annotations|logprobs): (delete|rename)"
- why: The call was to the default namespace, which is the same as none.
  mutants: ["* (request input|reply output)[(function_call|custom_tool_call)].namespace: (delete|rename)"]
- why: The search is done, and the tool that says who runs it is checked.
  mutants: ["responses request input[(tool_search_call|tool_search_output)].execution: (delete|rename)"]
- why: Tools that are declared in an item are offered wherever it stands.
  mutants: ["responses request input[developer]: swap with [additional_tools]"]
- why: Results pair with their calls by id, and each still follows its own.
  mutants: ["responses* request input[function_call_output]: swap with [(function_call|function_call_output)]", "chat request messages[tool]: swap with [tool]"]
- why: This is the result of a search, which the translator words itself. The tools that it found are checked.
  mutants: ["chat request messages[tool].content: (change|cut|double)", "responses-flat request input[function_call_output](.output: *|: double)"]
- why: The output was only an image, and is now words in its place, which a result may have.
  mutants: ["responses request input[function_call_output].output: retype"]
- why: >
    These are the translator's own message and words for the image of a result, which may stand anywhere or give way to such
    words.
  mutants:
    - "chat request messages[user].content[text](: delete|: double|.text: *)"
    - "chat request messages[user].content[image_url]: (delete|swap with [text])"
    - "chat request messages[user]: swap with [user]"
- why: The default detail is as fine as high.
  mutants: ["* request *.detail: (delete|rename)"]
- why: The content beside calls was null. It is now absent, or text that the translator added.
  mutants: ["chat request messages[assistant].content: (delete|rename|retype)"]
- why: Only the profiles of providers that want reasoning back ask for it.
  mutants: ["chat request messages[assistant].reasoning_content: *"]
- why: The provider reads the encrypted reasoning, which is checked, and not its summary.
  mutants: ["responses* request input[reasoning].summary[summary_text]*"]

# The client reply
- why: Codex goes by the status and the code, and shows a rejection's whole body. For an overflow it has words of its own.
  mutants: ["* error error: rename", "* error error.(type|param|message): *", "* error error.code: (delete|rename|retype)"]
- why: Codex reads only the code of an overflow, and nothing behind the event that ends the turn.
  mutants: ["* stream [failed](.response.(id|output|usage|status|error.message)|.sequence_number): *", "* stream [(failed|completed)]: double", "* stream [failed]: swap with [in_progress]"]
- why: Codex reads nothing of the opening events.
  mutants: ["* stream [(created|in_progress)].*", "* stream [in_progress]: delete"]
- why: A response repeats these settings of the request. Codex reads none of them.
  mutants:
    - "* (reply |stream [*].response.)(background|completed_at|created_at|frequency_penalty|presence_penalty|incomplete_details|instructions): *"
    - "* (reply |stream [*].response.)(max_output_tokens|max_tool_calls|metadata|model|parallel_tool_calls|previous_response_id): *"
    - "* (reply |stream [*].response.)(prompt_cache_key|reasoning|safety_identifier|service_tier|store|temperature|text|text.*): *"
    - "* (reply |stream [*].response.)(tool_choice|tools|top_logprobs|top_p|truncation): *"
    - "* (reply error|stream [completed].response.error|stream [failed].response.object): *"
- why: A response and its items may have any id. Codex makes one up for an item that has none.
  mutants: ["* (reply |stream [completed].response.)id: (change|cut|double)", "* reply output[*].id: (cut|double|delete|rename)"]
- why: Codex does not act on an item's status, and does not read annotations or logprobs.
  mutants: ["* (reply|stream) *(output[*]|item).status: *", "* (reply|stream) *.(annotations|logprobs): *"]
- why: The count is zero here, or the provider sent none.
  mutants: ["* *usage.(input_tokens_details.cache_write_tokens|output_tokens_details|output_tokens_details.reasoning_tokens): *"]
- why: A translator may wrap the encrypted reasoning. In a real conversation the next turn shows whether it unwraps it.
  mutants: ["responses* (reply output[reasoning]|stream [output_item.done].item).encrypted_content: (change|cut|double)"]
- why: Chat has no order between text, reasoning and calls, and the next request puts them in one message again.
  mutants: ["* reply output[function_call]: swap with [assistant]", "chat reply output[assistant]: swap with [reasoning]"]
- why: Codex takes items from their done events, and ignores the final output.
  mutants:
    - "* stream [completed].response.output[*]: swap with *"
    - "* stream [completed].response.output[assistant].(phase|role): *"
    - "* stream [completed].response.output[reasoning].(encrypted_content|summary*): *"
- why: It is the last number, and still rises.
  mutants: ["* stream [completed].sequence_number: change"]
- why: Codex does not read these events, and their item's done event is whole.
  mutants:
    - "* stream [(content_part|reasoning_summary_part).(added|done)].(content_index|summary_index|item_id|part|part.*): *"
    - "* stream [(content_part.done|reasoning_summary_part.*|output_text.done|reasoning_summary_text.done)](: delete|.type: *)"
    - "* stream [(function_call_arguments|custom_tool_call_input).done](: delete|.type: *|.(arguments|input): (delete|rename))"
    - "* stream [(output_text|reasoning_summary_text).done].(content_index|summary_index|text): *"
- why: The event is still tied to its item by its output_index, or Codex skips it. The item's done event is whole.
  mutants: ["* stream [*.(delta|done)].item_id: (delete|rename|retype)", "* stream [output_text.delta].content_index: *"]
- why: These deltas only preview an input or a summary, which the item's done event holds whole.
  mutants: ["chat stream [custom_tool_call_input.delta](: delete|.(delta|type): *)", "* stream [reasoning_summary_text.delta](: delete|.(delta|summary_index|type): *)"]
- why: Codex takes a call or reasoning from its done event, and reads only a message as it is added.
  mutants: ["* stream [output_item.added].item.(arguments|input|summary|type|role): *"]
