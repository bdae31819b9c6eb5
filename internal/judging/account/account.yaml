# Everything that the client sends is found again upstream, and everything that the provider answers
# is found again at the client, or its row says why it may go. account.go explains the keys.
#
# A cell's level is codex where real Codex or a cited provider is hurt by the loss, and otherwise hardened.
#
# The cell "every" is for each API that has none of its own. An API that is unlike the client's needs none: its reader
# gives the settings in the client's terms, and one for which it has no place may go.
rows:
  # The conversation
  - piece: prompts and messages, with their roles, parts and order
    of: [request, message, agent_message]
    members: [instructions, input, type, role, content]
    every: {by: [message-lost, text-changed, text-repeated, role-changed, prompt-demoted, order-changed]}
  - piece: images and files
    of: [message, function_call_output, custom_tool_call_output]
    members: [content, output]
    every: {by: [image-lost, image-as-text, image-replaced, hint-lost]}
  - piece: replayed calls
    of: [function_call, custom_tool_call, tool_search_call]
    members: [type, name, namespace, call_id, arguments, input, execution]
    every: {by: [history-lost, history-changed, history-misnamed, order-changed]}
  - piece: results
    of: [function_call_output, custom_tool_call_output, tool_search_output]
    members: [type, call_id, output, tools, execution]
    every: {by: [result-lost, result-mispaired, text-changed, text-repeated, space-trimmed, tool-lost]}
  - piece: the phase of an assistant message
    of: [message, reply message]
    members: [phase]
    every: &no-place {may-go: the API has no place for it}
    responses: {level: hardened}
  - piece: replayed reasoning
    of: [reasoning]
    members: [type, summary, content, encrypted_content]
    every: {by: [reasoning-lost, reasoning-replay]}
  - piece: a replayed search of the web
    of: [web_search_call]
    members: [type, action]
    every: *no-place
    responses: {level: hardened, needs: ['tools.#(type=="web_search")', 'input.#(type=="web_search_call")']}
  - piece: a replayed generated image
    of: [image_generation_call]
    members: [type, result, revised_prompt]
    every: *no-place
    responses: {level: hardened, needs: ['tools.#(type=="image_generation")', 'input.#(type=="image_generation_call")']}
  - piece: the summary of a remote compaction, and the request for one
    of: [compaction, compaction_trigger]
    members: [type, encrypted_content]
    every: {by: [compaction-missing, trigger-misplaced, summary-lost]}
  - piece: a change of settings inside the conversation
    of: [configuration_update]
    members: [type, reasoning, text]
    every: {may-go: only OpenAI's own endpoint takes it}
  - piece: ids and labels of items
    of: [message, agent_message, function_call, function_call_output, custom_tool_call, custom_tool_call_output, tool_search_call,
         tool_search_output, additional_tools, reasoning, web_search_call, image_generation_call, compaction]
    members: [id, status, name, author, recipient, internal_chat_message_metadata_passthrough]
    every: {may-go: "the model does not read them, and a provider that stores nothing has no use for them"}

  # Tools
  - piece: tools, wherever they are declared
    of: [request, additional_tools, namespace, function, custom, tool_search]
    members: [tools, type, role, name]
    every: {by: [tool-lost, search-lost, tool-repeated, alias-shared]}
  - piece: that a tool is a function
    of: [function]
    members: [type]
    chat: {level: hardened}
    responses: {level: hardened}
    every: *no-place
  - piece: descriptions of tools
    of: [function, custom, tool_search]
    members: [description]
    every: {by: [description-changed]}
  - piece: descriptions of namespaces
    of: [namespace]
    members: [description]
    every: {by: [namespace-description-lost]}
  - piece: parameters
    of: [function, tool_search]
    members: [parameters]
    every: {by: [schema-changed, value-invented]}
  - piece: the grammar of a custom tool
    of: [custom]
    members: [format]
    every: {by: [grammar-lost]}
  # A strict function must require every property, and Codex's do not.
  - piece: that a function is not strict
    of: [function]
    members: [strict]
    when: ==false
    chat: {level: codex, at: [function.strict], default: "false"}
    every: {level: codex, default: "false"}
  # Without the member, the Responses API makes a function strict where it can.
  - piece: whether a function is strict
    of: [function]
    members: [strict]
    chat: {level: hardened, at: [function.strict], default: "false"}
    responses: {level: hardened}
    every: {may-go: only some models of the API take it}
  - piece: that the client runs the search
    of: [tool_search]
    members: [execution]
    every: *no-place
    responses: {level: codex}
  - piece: that a tool waits for a search
    of: [function, custom]
    members: [defer_loading]
    every: {may-go: the tool is then offered at once}
  - piece: hosted tools
    of: [web_search, image_generation]
    members: [type, search_content_types, search_context_size, user_location, output_format]
    every: {may-go: few providers run them}
  - piece: the limits of a web search
    of: [web_search]
    members: [external_web_access, filters]
    every: *no-place
    responses: {level: codex}
  - piece: what a hosted tool may reach
    of: [mcp, file_search]
    members: [server_label, server_url, allowed_tools, require_approval, vector_store_ids, filters]
    every: *no-place
    responses: {level: hardened}
  - piece: the tool choice
    of: [request]
    members: [tool_choice]
    every: {by: [choice-weakened, choice-imposed, choice-wrong-tool]}

  # Options
  - piece: the model, and whether to stream
    of: [request]
    members: [model, stream]
    every: {by: [request-shape, unreadable-reply]}
  # OpenAI refuses a lite request without it: https://github.com/diegosouzapw/OmniRoute/issues/11707
  - piece: that calls must not be parallel
    of: [request]
    members: [parallel_tool_calls]
    when: ==false
    responses: {level: codex, default: "true", needs: &has-tools [tools.0, 'input.#(type=="additional_tools")']}
    every: {level: hardened, default: "true", needs: *has-tools}
  - piece: that calls may be parallel
    of: [request]
    members: [parallel_tool_calls]
    when: ==true
    every: {level: hardened, default: "true", needs: *has-tools}
  # codex exec --output-schema sends it, and its caller parses the answer.
  - piece: the kind of output
    of: [request]
    members: [text.format.type]
    chat: {level: codex, at: [response_format.type], default: '"text"'}
    every: {level: codex, default: '"text"'}
  - piece: the output schema
    of: [request]
    members: [text.format.schema]
    match: schema
    chat: {level: codex, at: [response_format.json_schema.schema], needs: [response_format.json_schema]}
    responses: {level: codex, needs: ['[text.format].#(type=="json_schema")']}
    every: {level: codex}
  - piece: whether the output schema is strict
    of: [request]
    members: [text.format.strict]
    chat: {level: codex, at: [response_format.json_schema.strict], default: "false", needs: [response_format.json_schema]}
    responses: {level: codex, default: "false", needs: ['[text.format].#(type=="json_schema")']}
    every: *no-place
  - piece: the name and description of the output schema
    of: [request]
    members: [text.format.name, text.format.description]
    every: {may-go: they only label the schema}
  - piece: the reasoning effort
    of: [request]
    members: [reasoning.effort]
    becomes: {minimal: [low], xhigh: [high], max: [xhigh, high]}
    chat: {level: hardened, at: [reasoning_effort, reasoning.effort], instead: [thinking, enable_thinking, thinking_budget, chat_template_kwargs]}
    responses: {level: hardened}
    every: {level: hardened, default: '"none"'}
  - piece: how reasoning is summed up and kept
    of: [request]
    members: [reasoning.summary, reasoning.context]
    every: *no-place
    responses: {level: hardened}
  # Without it a reasoning item is replayed by its id alone, which a provider that stores nothing does not know.
  - piece: that reasoning is to come encrypted
    of: [request]
    members: [include]
    match: contains
    every: *no-place
    responses: {level: codex}
  # Without it the provider keeps the user's conversation.
  - piece: whether the provider may store the turn
    of: [request]
    members: [store]
    when: ==false
    every: {level: codex, default: "false"}
    responses: {level: codex, default: "true"}
  - piece: verbosity and the service tier
    of: [request]
    members: [text.verbosity, service_tier]
    chat: &only-openai {may-go: most providers of the API have no place for it}
    responses: {level: hardened}
    every: *no-place
  - piece: the key of the prompt cache
    of: [request]
    members: [prompt_cache_key]
    match: present
    chat: *only-openai
    responses: {level: hardened}
    every: *no-place
  - piece: sampling
    of: [request]
    members: [temperature, top_p]
    every: {level: hardened, default: "1"}
  - piece: the limit on output
    of: [request]
    members: [max_output_tokens]
    chat: {level: hardened, at: [max_completion_tokens, max_tokens]}
    every: {level: hardened}
  - piece: what the provider holds of the conversation
    of: [request]
    members: [previous_response_id, conversation]
    every: {by: [conversation-lost]}
  - piece: further options of the Responses API
    of: [request]
    members: [max_tool_calls, truncation, context_management, prompt, prompt_cache_options, prompt_cache_retention, top_logprobs,
              background, background_options, moderation, access_programs, image]
    every: *no-place
    responses: {level: hardened}
  - piece: labels of the request
    of: [request]
    members: [client_metadata, metadata, user, safety_identifier, stream_options]
    every: {may-go: it does not change the answer}

  # Headers
  # Without it OpenAI refuses the body of a lite request: https://github.com/decolua/9router/pull/2518
  # A translator that takes the namespaces out of that body has another provider behind it.
  - piece: the lite header
    of: [header]
    members: [x-openai-internal-codex-responses-lite]
    every: *no-place
    responses: {level: codex, needs: ['input.[0].#(type=="additional_tools").tools.#(type=="namespace")']}
  - piece: the client's key
    of: [header]
    members: [authorization]
    every: {by: [key-forwarded]}
  - piece: headers about the hop or the client
    of: [header]
    members: [accept, accept-encoding, content-type, content-encoding, content-length, user-agent, originator, session-id, thread-id,
              session_id, thread_id, x-client-request-id, x-codex-window-id, x-codex-turn-metadata, x-codex-beta-features,
              x-codex-exclude, x-codex-exclude-stream-fields, x-openai-subagent, x-codex-parent-thread-id, openai-beta, version]
    every: {may-go: they do not change the answer}

  # The reply
  - piece: the model's text
    of: [reply message]
    members: [content]
    every: {by: [text-lost, text-changed, text-repeated, text-split, role-changed]}
  - piece: the model's calls
    of: [reply function_call, reply custom_tool_call, reply tool_search_call]
    members: [name, namespace, call_id, arguments, input]
    every: {by: [call-lost, call-repeated, arguments-changed, order-changed, added-tool-returned]}
  - piece: the model's reasoning
    of: [reply reasoning]
    members: [summary, content]
    every: {by: [reasoning-dropped, role-changed]}
  - piece: encrypted reasoning
    of: [reply reasoning]
    members: [encrypted_content]
    match: present
    every: *no-place
    responses: {level: codex}
  # Codex compacts by the last count, so without it a long session ends in an overflow.
  - piece: usage
    of: [reply]
    members: [usage]
    every: {by: [usage-changed, hint-lost]}
  - piece: errors and their codes
    of: [reply]
    members: [error]
    every: {by: [error-swallowed, error-changed, error-unrecognised, error-retried, hint-lost]}

inventions:
  # Patches and reasoning often take more.
  - {members: [max_tokens, max_completion_tokens, max_output_tokens], when: "<4096", unless: max_output_tokens, harm: cuts answers and calls short}
  - {members: [stop], harm: ends the answer wherever it occurs}
  - {members: [n], when: "!=1", harm: pays for answers that nobody reads}
  - {members: [response_format.type, text.format.type], when: '!="text"', unless: text.format.type, harm: makes the model answer in JSON}
  - {members: [truncation], when: '=="auto"', unless: truncation, harm: lets the provider drop history in silence}
  - {members: [background], when: ==true, unless: background, harm: ends the reply before the answer}
