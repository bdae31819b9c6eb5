# Why the judge may pass some mutants. The reasons are model-written, and were reviewed by a second model.
# A mutant is "STYLE MESSAGE PLACE: CHANGE". In a pattern * is any text, and (a|b) is either. "in" names scenarios.
# The package of an API that is not OpenAI's has the reasons for its own style, in testdata/survivors.yaml.
#
# A reason that begins "A known gap" admits some harm, which the judge does not tell from what a right translator may do.
# A pattern names a kind of place, so one that is harmless in a scenario also covers its like there.
# A rename counts as a deletion. It also leaves a nested member that the API lacks, which is for the profiles to refuse.

# The upstream request
- why: The translator picks the model, and whether it streams. The recorded reply stays the same, so the client is served.
  mutants: ["* request model: (change|cut|double)", "responses* request stream: (change|delete|rename)"]
- why: The provider fails, so there is no usage to ask for.
  in: errors/*
  mutants: ["chat request stream_options(|.include_usage): (change|delete|rename)"]
- why: The value is the API's default, or the request has no tool for it to apply to.
  mutants: ["* request (parallel_tool_calls|tool_choice): delete"]
- why: A label, which does not change the answer.
  mutants:
    - "responses* request client_metadata*"
    - "responses* request prompt_cache_key: (change|cut)"
    - "* request (response_format.json_schema|text.format).name: (change|cut|double)"
- why: A known gap. OpenAI refuses a cache key or an item's id of over 64 bytes, and no profile has those limits.
  mutants: ["responses* request (prompt_cache_key|input[*].id): double"]
- why: A known gap. The schema takes any word as the status of a custom or hosted call, and the judge any in a reply, which Codex replays.
  mutants:
    - "responses* request input[(custom_tool_call|web_search_call|image_generation_call)].status: (change|cut|double)"
    - "* (reply|stream) *(output[*]|item).status: (change|cut|double|retype)"
- why: The list is a set, so a repeat or another order says the same.
  mutants: ["* request *(include|enum)[]: double", "* request *enum[]: swap with []"]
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
  in: (dialects/code-mode|descriptions/grammar)
  mutants: ["chat request tools[function].function.description: cut"]
- why: >
    A known gap. The function that stands for a search may have a description of the translator's, and the judge does not read what
    that means. This one names no sources to keep.
  in: dialects/search
  mutants: ["(chat|responses-flat) request tools[function](|.function).description: (change|cut)"]
- why: Codex's stock description of a namespace tells only its name.
  in: dialects/*
  mutants: ["responses request *tools[namespace].description: (change|cut)"]
- why: Without additionalProperties a function that is not strict takes the same arguments, and some providers refuse the keyword.
  mutants: ["* request *.parameters.additionalProperties: (change|delete|rename)"]
- why: >
    The schema of a function that stands for a search or a custom tool is the translator's own. It is still valid, and has a string
    for the query or the input. A grammar's fixed words are checked.
  in: (dialects/*|descriptions/grammar)
  mutants:
    - "(chat|responses-flat) request *.parameters.properties.(limit|limit.type|query.description|input.description): *"
- why: >
    A known gap. Such a function may leave its query or input optional, or leave strict to the provider's default. The model may then
    omit the one, or have to give a limit.
  in: (dialects/*|descriptions/grammar)
  mutants: ["(chat|responses-flat) request *.parameters.required: (delete|rename)", "responses-flat request tools[function].strict: delete"]
- why: The tool is then offered at once.
  mutants: ["responses request *.defer_loading: (change|delete)"]
- why: A hosted tool may be left out.
  mutants: ["responses* request tools[web_search]: delete"]
- why: The request offers no such hosted tool, so the record of its earlier use may go, or move within its turn.
  mutants:
    - "responses* request input[(web_search_call|image_generation_call)]: (delete|swap with *)"
    - "responses* request input[assistant]: swap with [image_generation_call]"
- why: >
    The model does not read ids and statuses. The profile openai checks the prefix of an id. The id of reasoning is checked where the
    provider gave it.
  mutants: ["responses* request input[*].(id|status): (delete|rename)", "responses* request input[*].id: (change|cut)"]
- why: An item with a role is a message, and Codex itself sends text without annotations.
  mutants:
    - "responses* request input[(user|developer|assistant)].type: (delete|rename)"
    - "responses* request input[assistant].content[output_text].(annotations|logprobs): (delete|rename)"
- why: The call was to the default namespace, which is the same as none.
  in: dialects/code-mode
  mutants: ["* (request input|reply output)[(function_call|custom_tool_call)].namespace: (delete|rename)"]
- why: The search is done, and the tool that says who runs it is checked.
  mutants: ["responses request input[(tool_search_call|tool_search_output)].execution: (delete|rename)"]
- why: Tools that are declared in an item are offered wherever it stands.
  mutants: ["responses request input[developer]: swap with [additional_tools]"]
- why: Results pair with their calls by id, and each still follows its own.
  mutants: ["responses* request input[function_call_output]: swap with [(function_call|function_call_output)]", "chat request messages[tool]: swap with [tool]"]
- why: This is the result of a search, which the translator words itself. The tools that it found are checked.
  in: dialects/search
  mutants: ["chat request messages[tool].content: (change|cut|double)", "responses-flat request input[function_call_output].output: *"]
- why: >
    A known gap. Chat has no place for an image in a result, so words may stand for it, and the judge does not read what they
    promise. The translator's own message with the image may stand anywhere.
  in: images/among-parallel-results
  mutants:
    - "chat request messages[tool].content: (change|cut|double)"
    - "chat request messages[user](: delete|.content: retype)"
    - "chat request messages[user].content[text](: delete|: double|.text: *)"
    - "chat request messages[user].content[image_url]: (delete|swap with [text])"
    - "chat request messages[user]: swap with [user]"
- why: The default detail is as fine as high.
  mutants: ["* request *.detail: (delete|rename)"]
- why: The content beside calls was null. It is now absent, or text that the translator added.
  in: (dialects/*|images/among-parallel-results|prompts/order)
  mutants: ["chat request messages[assistant].content: (delete|rename|retype)"]
- why: Only the profiles of providers that want reasoning back ask for it. For the others it may go.
  mutants: ["chat request messages[assistant].reasoning_content: (delete|rename)"]
- why: A known gap. Many translators put fixed words in place of the reasoning. Only those profiles ask for the real one.
  mutants: ["chat request messages[assistant].reasoning_content: change"]
- why: The provider reads the encrypted reasoning, which is checked, and not its summary.
  mutants: ["responses* request input[reasoning].summary[summary_text](: delete|: double|.text: (change|cut|double))"]

# The client reply
- why: Codex goes by the status and the code, and shows a rejection's whole body. For an overflow it has words of its own.
  mutants: ["* error error.(type|param|message): *"]
- why: This rejection has no code that Codex acts on.
  in: errors/before-the-stream
  mutants: ["* error error: rename", "* error error.code: (delete|rename|retype)"]
- why: Codex reads only the code of an overflow, and nothing behind the event that ends the turn.
  mutants: ["* stream [failed](.response.(id|output|usage|status)|.sequence_number): *", "* stream [failed]: double"]
- why: Codex needs only the code of an overflow. The calibration has one with a number for its message.
  mutants: ["* stream [failed].response.error.message: *"]
- why: Over HTTP, Codex needs nothing of the opening events.
  mutants: ["* stream [(created|in_progress)].*", "* stream [in_progress]: delete"]
- why: The stream fails, and Codex reads its error whatever comes before it.
  in: errors/*
  mutants: ["* stream [(created|in_progress)]: (delete|double|retype|swap with *)", "* stream [failed]: swap with [in_progress]"]
- why: A response repeats these settings of the request. Codex reads none of them.
  mutants:
    - "* (reply |stream [*].response.)(background|completed_at|frequency_penalty|presence_penalty|incomplete_details|instructions): *"
    - "* (reply |stream [*].response.)(max_output_tokens|max_tool_calls|metadata|parallel_tool_calls|previous_response_id): *"
    - "* (reply |stream [*].response.)(prompt_cache_key|reasoning|safety_identifier|service_tier|store|temperature|text|text.*): *"
    - "* (reply |stream [*].response.)(created_at|model): (change|cut|double)"
    - "* stream [failed].response.(created_at|model): *"
    - "* (reply |stream [*].response.)(tool_choice|tools|top_logprobs|top_p|truncation): *"
    - "* (reply error|stream [completed].response.error|stream [failed].response.object): *"
- why: >
    A response and its items may have any id, an item's of up to 64 bytes. Codex makes one up for an item that has none. In a real conversation
    the next turn shows whether reasoning goes back under the provider's id.
  mutants: ["* (reply |stream [completed].response.)id: (change|cut|double)", "* reply output[*].id: (cut|double|delete|rename)"]
- why: Codex does not act on an item's status, and does not read annotations or logprobs.
  mutants: ["* (reply|stream) *(output[*]|item).status: (delete|rename)", "* (reply|stream) *.(annotations|logprobs): *"]
- why: The provider counted none of these, and a translator may estimate them. Codex compacts by the total, which is checked.
  mutants:
    - "* *usage.(input_tokens_details.cache_write_tokens|output_tokens_details): (change|delete|rename)"
    - "* *usage.output_tokens_details.reasoning_tokens: change"
    - "* reply usage.(input_tokens_details.cache_write_tokens|output_tokens_details|output_tokens_details.reasoning_tokens): *"
- why: A translator may wrap the encrypted reasoning. In a real conversation the next turn shows whether it unwraps it.
  mutants: ["responses* (reply output[reasoning]|stream [output_item.done].item).encrypted_content: (change|cut|double)"]
- why: Chat has no order between text, reasoning and calls, and the next request puts them in one message again.
  mutants: ["chat reply output[function_call]: swap with [assistant]", "chat reply output[assistant]: swap with [reasoning]"]
- why: Codex takes items from their done events, and ignores the final output.
  mutants:
    - "* stream [completed].response.output[assistant].(phase|role): *"
    - "* stream [completed].response.output[reasoning].(encrypted_content|summary*): *"
- why: It is the last number, and still rises.
  mutants: ["* stream [completed].sequence_number: change"]
- why: Codex needs none of these events, and their item's done event is whole.
  mutants:
    - "* stream [(content_part|reasoning_summary_part).(added|done)].(content_index|summary_index|item_id|part|part.*): *"
    - "* stream [(content_part.done|reasoning_summary_part.*|output_text.done|reasoning_summary_text.done)](: delete|.type: *)"
    - "* stream [(function_call_arguments|custom_tool_call_input).done](: delete|.type: *|.(arguments|input): (delete|rename))"
    - "* stream [(output_text|reasoning_summary_text).done].(content_index|summary_index): *"
    - "* stream [(output_text|reasoning_summary_text).done].text: (delete|rename|double|retype)"
- why: The event is still tied to its item by its output_index, or Codex skips it. The item's done event is whole.
  mutants: ["* stream [*.(delta|done)].item_id: (delete|rename|retype)", "* stream [output_text.delta].content_index: change"]
- why: The input has one delta, and is as good without it, since the item's done event holds it whole.
  mutants: ["chat stream [custom_tool_call_input.delta](: delete|.(delta|type): *)"]
- why: The index only sets paragraphs of the summary apart on the screen.
  mutants: ["* stream [reasoning_summary_text.delta].summary_index: change"]
- why: Codex takes a call from its done event, and shows a message in any role.
  mutants: ["* stream [output_item.added].item.(arguments|input): *", "* stream [output_item.added].item.role: (change|cut|double)"]
- why: The added item is a call, which Codex takes from its done event. That of a message or of reasoning is checked.
  in: (answers/details|answers/reasoning-goes-back|dialects/*|signatures/*)
  mutants: ["* stream [output_item.added].item.type: *"]
