# Why errors usually come about. The profiles' wordings need no place here: each tells the cause whose id is its check.
#
#   id        defaults to the rule
#   rule      the rule that is broken, if any
#   why       the likely cause
#   usually   who makes it: translator (the default), client, provider, setup or nobody
#   says      further wordings, each with where it was seen. {x} stands for any words. Case and punctuation do not count.
#   like      ids whose wordings also tell this cause, where `at` fits
#   at        how the place that the error names must end, without its indexes
#   mentions  words that tell it in an error of no known wording
#   statuses  HTTP statuses that tell it for lack of a wording
#   vague     it counts only for lack of another
#
# Of two causes that fit equally well, the earlier is taken.

# Tools
- rule: name-pattern
  at: [name]
  why: a tool's name has a character that the provider refuses, often a dot or slash that joins it to its namespace, or it is empty
  says:
    "{path}: String should match pattern": https://github.com/modelcontextprotocol/modelcontextprotocol/issues/1345
    Invalid function name: https://github.com/microsoft/vscode-copilot-release/issues/7928
    "name' failed to satisfy constraint: Member must satisfy regular expression pattern": https://github.com/openclaw/openclaw/issues/12892
- rule: name-length
  mentions: ["name {x} too long"]
  at: [name]
  why: a tool's name is too long, mostly because a namespace was joined to it with no cap
  says:
    "name' failed to satisfy constraint: Member must have length less than": https://github.com/BerriAI/litellm/issues/24668
    The length of the tool name cannot exceed: https://github.com/QwenLM/Qwen3-VL/issues/2069
- rule: duplicate-tool
  why: two tools have one name, since namespaces were dropped or a tool that is declared again was not merged
- rule: duplicate-namespace
  why: Codex declares a namespace again after a search or a resume, and the repeats were not merged
- rule: reserved-namespace
  why: a namespace of Codex's clashes with one that the provider keeps
  says:
    is reserved for use by this model: https://github.com/openai/codex/issues/31864
- rule: hosted-conflict
  why: the hosted tool image_generation was added on the way, beside Codex's own tool for images
  says:
    conflicts with a hosted tool in the same request: https://github.com/Wei-Shaw/sub2api/issues/4022
- rule: namespace-description
  at: [description]
  like: [member-missing]
  why: a namespace has an empty description or none, as Codex sends for `functions`, and this provider wants one
  usually: client
- id: tools-in-item
  mentions: [additional_tools]
  rule: tools-as-message
  at: [additional_tools]
  like: [value-refused, item-unknown, tool-type]
  why: the additional_tools item, in which Codex declares the tools of its default model, reached something that does not know it
- rule: lite-request
  why: a request in Codex's lite form was passed on without its header, its ban on parallel calls or its reasoning.context, or that header was added to another request
  says:
    requires reasoning.context to be all_turns: https://github.com/looplj/axonhub/pull/2235
    A lite request needs the header: the mock, since OpenAI's wording is not known
- id: role-refused
  mentions: [developer]
  rule: item-shape
  at: [role, developer]
  like: [tool-type, value-refused, item-shape]
  why: a message has a role that the provider does not know, mostly Codex's `developer`, which should become `system`
- rule: part-refused
  mentions: [image_url, input_image, input_text, output_text, multimodal, image, images, vision]
  at: [content, content.type, messages, image_url, input_image, input_text, output_text]
  like: [tool-type, value-refused]
  why: a message or a tool's output has a kind of part that the provider does not take, such as an image, or Responses parts on Chat
  says:
    Output of tool call should be: https://github.com/ggml-org/llama.cpp/issues/23890
- rule: tool-type
  mentions: [namespace, tool_search, web_search, image_generation, local_shell, freeform]
  at: [tools, tools.type]
  like: [value-refused, request-shape]
  why: a namespace, custom, tool_search or hosted tool reached a provider that takes only functions, and was not converted
  says:
    "'type' of tool must be 'function'": https://github.com/unslothai/unsloth/issues/5141
    Invalid JSON payload received. Unknown name "tools" at {place} function_declarations {index} Cannot find field: https://github.com/lbjlaq/Antigravity-Manager/pull/3148
    only supports function tools: https://github.com/openai/codex/issues/31882
    Unsupported tool type: a common wording
    Unknown tool type: a common wording
    Invalid tool type: a common wording
- id: tool-unconverted
  rule: tool-shape
  at: [tools.function, tools.name, tools.function.name, tools.parameters, tools.tools, function]
  like: [member-missing, namespace-description]
  why: a tool reached the provider in the wrong shape, often a namespace or a nameless tool such as tool_search that was taken for a function
- id: search-changed
  rule: tool-shape
  why: the tool_search tool lost `execution` or another member on the way
  says:
    Server-executed tool_search does not accept: https://github.com/maximhq/bifrost/issues/3170
- rule: custom-unsupported
  why: a custom tool, such as exec, reached a provider that does not take it, and was not turned into a function
- rule: tool-count
  at: [tools]
  usually: setup
  why: there are more tools than the provider takes; switch some MCP servers or plug-ins off
- rule: empty-tools
  why: an empty tool list, as Codex sends for a compaction, was passed on
  says:
    "`tools` must not be an empty array": https://github.com/MiniMax-AI/minimax-code/issues/194
- rule: choice-without-tools
  why: tool_choice was passed on without tools, as in a compaction or after the tools were dropped
- id: history-without-tools
  rule: choice-without-tools
  why: a request has earlier calls and no tools, as in a compaction or after the tools were dropped, and this provider wants both
  says:
    toolConfig field must be defined: https://github.com/BerriAI/litellm/pull/38489
- rule: choice-unsupported
  mentions: [tool_choice]
- rule: schema-root
  why: a tool's schema has no object type at its root, or a union there, and was not adapted to the provider
- id: schema-refused
  mentions: [function_declarations, input_schema, additionalproperties, anyof, oneof, function.parameters, json schema, tool schema]
  rule: tool-shape
  why: a tool's schema has something that this provider does not take, and was not adapted to it
  says:
    Invalid schema for function: https://github.com/openai/codex/issues/36441
    Invalid JSON payload received. Unknown name {name} at {place} function_declarations {index} parameters {more} Cannot find field: https://github.com/zed-industries/zed/issues/44875
    is not a valid moonshot flavored json schema: https://github.com/openai/codex/issues/41233

# History
- rule: result-without-id
  at: [call_id, tool_call_id]
  like: [member-missing, namespace-description]
  usually: client
  why: the history has a tool's output without a call id, as Codex Desktop sends for a delegated task; a translator can turn it into a message
- id: replayed-without-name
  rule: call-shape
  at: [input.name, tool_calls.function.name, input.arguments, tool_calls.function.arguments, input.input]
  like: [member-missing, namespace-description, value-refused]
  mentions: [tool call arguments, function arguments]
  why: a replayed call lacks its name or arguments, or has them in the wrong form, mostly because an earlier reply returned it so and Codex has stored it
- rule: namespace-left
  at: [namespace]
  like: [member-refused, foreign-member]
  why: the `namespace` of a replayed call was passed on to a provider that does not know it
- id: content-missing
  rule: item-shape
  at: [input.content, messages.content]
  like: [member-missing]
  why: an item became a message without content, often additional_tools or a message that held only reasoning or calls
- id: reasoning-with-content
  rule: member-refused
  at: [input.content]
  like: [tool-count]
  why: a reasoning item with plain content, which a translator or another provider returned earlier, is replayed to OpenAI
- id: item-id-long
  rule: item-id-mismatch
  at: [input.id]
  like: [name-length, name-pattern]
  why: an earlier reply, or Codex's /review, gave an item an id that is too long or has odd characters, and Codex replays it
  says:
    Expected an ID that contains letters: https://github.com/openai/codex/issues/9360
- rule: item-id-prefix
  at: [id]
  why: an earlier reply gave an item an id with the wrong prefix, and Codex replays it to a provider that checks that
  says:
    Expected an ID that begins with: https://github.com/continuedev/continue/issues/11494
- rule: call-id
  at: [call_id, tool_call_id, tool_calls.id, tool_use.id]
  like: [name-pattern]
  why: a call id that another provider or a translator made is too long for this provider, or has characters that it refuses
  says:
    "toolUseId' failed to satisfy constraint": https://github.com/RooCodeInc/Roo-Code/pull/10990
- rule: call-count
  at: [tool_calls]
- rule: call-unanswered
  mentions: [tool_call_id, tool_calls, tool_result, function_call_output]
  why: a call does not have its result right behind it, since the result was dropped, or a message or another call came between them
  says:
    "`tool_use` ids were found without `tool_result` blocks": https://github.com/Kilo-Org/kilocode/issues/5163
    the number of function response parts is equal to the number of function call parts: https://github.com/microsoft/vscode/issues/299295
    No tool output found for: https://github.com/openai/codex/issues/93
- rule: result-orphan
  why: a result does not follow its call, since the call was dropped, or a message came between them
  says:
    No tool call found for: https://github.com/openai/codex/issues/17630
- rule: duplicate-call-id
  why: two calls have one id, mostly because a provider or a translator numbers its calls anew in each turn
- rule: call-namespace
  why: a replayed call has lost its namespace, in an earlier reply or on the way
- rule: reasoning-replay
  mentions: [reasoning_content, thought_signature]
  why: the model's reasoning, or its signature, was not sent back with its call
  says:
    missing a thought_signature: https://github.com/nanbingxyz/5ire/issues/405
- rule: signature-invalid
  why: a signature was changed on its way back, or is another provider's or a fixed one
  says:
    Invalid `signature` in `thinking` block: https://github.com/james-6-23/codex2api/issues/613
- rule: encrypted-content
  mentions: [encrypted_content]
  why: encrypted reasoning or a compaction is replayed to another account or provider than the one that made it, or a translator made it up
  says:
    encrypted content {value} could not be verified: https://github.com/xintaofei/codeg/issues/240
    invalid_encrypted_content: https://github.com/xintaofei/codeg/issues/240
- id: item-not-stored
  rule: encrypted-content
  why: an item is replayed by its id alone, mostly reasoning whose encrypted content was dropped or never asked for, and the provider has not stored it
  says:
    Items are not persisted when `store` is set to false: https://github.com/router-for-me/CLIProxyAPI/issues/2381
    Item with id {id} not found: https://github.com/Wei-Shaw/claude-relay-service/issues/323
- id: reasoning-unpaired
  why: a reasoning item is replayed without the item that followed it, or that item has lost its id
  says:
    was provided without its required: https://github.com/openai/codex/issues/1498
- id: response-not-stored
  mentions: [previous_response_id]
  rule: conversation-lost
  why: previous_response_id went to an upstream, account or socket that does not hold that response
  says:
    previous_response_not_found: Codex 0.177.4
    Previous response with id {id} not found: a common wording
- rule: message-order
  why: messages stand in an order that the provider or its chat template refuses, often Codex's several developer messages, which should be joined into one
  says:
    conversation roles must alternate: https://github.com/anomalyco/opencode/issues/5034
    does not support assistant message prefill: https://github.com/ericc-ch/copilot-api/issues/261
    function call turn comes immediately after a user turn: https://github.com/continuedev/continue/issues/11164
- rule: item-shape
  mentions: [role, roles]
  why: a message has a role or a form that the provider does not take, often Codex's `developer`
  says:
    Unexpected message role: https://github.com/ggml-org/llama.cpp/pull/20079
- id: item-unknown
  mentions: [custom_tool_call, custom_tool_call_output, tool_search_call, tool_search_output, agent_message, compaction_trigger, web_search_call, item_reference]
  rule: request-shape
  why: the history has a kind of item that the endpoint does not know, such as a custom call, a search or reasoning, and it was not converted
  says:
    data did not match any variant of untagged enum: https://github.com/chenyme/grok2api/pull/673
    Cannot determine type of 'item': a survey of llama.cpp b9222
    Unsupported {api} item type: https://github.com/mxyhi/token_proxy/issues/307
- id: item-type-refused
  rule: request-shape
  at: [input, input.type]
  like: [value-refused]
  why: the history has a kind of item that the endpoint does not know, such as a custom call, a search or reasoning, and it was not converted

# Members
- rule: member-refused
  mentions: [client_metadata, prompt_cache_key, prompt_cache_retention, service_tier, safety_settings, stream_options, parallel_tool_calls]
  why: a member that this provider does not take was passed on or added
  says:
    got an unexpected keyword argument: https://github.com/BerriAI/litellm/issues/29834
    Unrecognized request argument: a common wording
    does not support parameters: a common wording
    Unknown field: a common wording
- rule: foreign-member
  why: a member that this provider or API does not have was passed on or added
- rule: value-refused
  mentions: [reasoning_effort, effort, verbosity, max_tokens, max_output_tokens, response_format, budget_tokens, temperature]
  why: a member has a value that this provider does not take, and it was not mapped to one that it does
  says:
    "Invalid value: {value} Supported values are": https://github.com/weave-os/router/pull/778
    Invalid type for {path} expected: https://github.com/farion1231/cc-switch/issues/5100
    Unsupported value: a common wording
    unknown variant {value} expected: https://github.com/router-for-me/CLIProxyAPI/issues/5262
- id: member-missing
  mentions: [is required, must be defined, required property]
  rule: request-shape
  why: a member that the provider needs is missing; it was dropped or never added, or this provider wants more than Codex sends
  says:
    "Missing required parameter: {path}": https://github.com/Wei-Shaw/sub2api/pull/5764
    "{path}: Field required": https://github.com/immersive-translate/immersive-translate/issues/3993
    Instructions are required: https://github.com/diegosouzapw/OmniRoute/pull/746
    "missing field {path}": https://github.com/farion1231/cc-switch/issues/7074
- id: version-missing
  rule: request-shape
  why: a request to Anthropic's API was sent without the header anthropic-version
  says:
    "anthropic-version: header is required": Anthropic's API, as many public notes quote it
- rule: request-shape
  why: the endpoint reads requests more strictly than Codex writes them, such as an output that is a list of parts, or an assistant's message without id and status
  says:
    "Invalid '{path}': expected {expected}, but got": the mock, for a rule without a wording
    "{path} Input should be": https://github.com/openai/codex/issues/12669
    cannot unmarshal {type} into Go: https://github.com/Wei-Shaw/sub2api/issues/2913
    validation errors for: a common wording

# Replies, in Codex's words
- id: doubled-name
  rule: name-not-restored
  why: a custom tool's call came back under another name, such as its own twice over, or an alias that was not restored
  says:
    "unsupported custom tool call: {name}": Codex 0.177.4
- rule: name-not-restored
  why: a call came back under its flat name or without its namespace, so Codex does not know the tool; more rarely the model made the name up
  says:
    "unsupported call: {name}": Codex 0.177.4
- rule: kind-changed
  why: a custom tool such as apply_patch or exec, or tool_search, came back as a function call, or the reverse
  says:
    invoked with incompatible payload: https://github.com/caozhiyuan/copilot-api/issues/242
    handler received unsupported payload: Codex 0.177.4
- id: sandbox
  usually: client
  why: the call arrived, and Codex's own sandbox failed to run it
  says:
    sandbox failed: https://github.com/BigPizzaV3/CodexPlusPlus/issues/1412
- id: patch-wrapped
  rule: arguments-changed
  why: the patch came back still wrapped in JSON, or the model was never told the grammar of apply_patch
  says:
    The first line of the patch must be: Codex 0.177.4
- id: arguments-mistyped
  usually: provider
  why: the model wrote an argument in another type than the schema's, such as 15000.0 for an integer; a translator can repair that
  says:
    "failed to parse function arguments: invalid type": https://github.com/lidge-jun/opencodex/issues/2451
- rule: arguments-changed
  why: a call's arguments came back empty, cut, or twice over, from joining the pieces of a stream wrongly; more rarely the model wrote them so
  says:
    failed to parse function arguments: Codex 0.177.4
    trailing characters at line: https://github.com/Wei-Shaw/sub2api/issues/3411
- rule: bad-finish
  why: response.completed lacks a member that Codex needs, mostly a token count in usage
  says:
    failed to parse ResponseCompleted: Codex 0.177.4
- id: delta-without-item
  rule: text-lost
  why: the stream has deltas without output_item.added before them and output_item.done behind them, so Codex sees no text or call
  says:
    without active item: Codex 0.177.4
- rule: compaction-missing
  mentions: [compact, compaction]
  why: the proxy does not carry a remote compaction through; it lacks the route, gives up early, or answers as to a plain turn
  says:
    expected exactly one compaction output item: Codex 0.177.4
- id: catalog-unreadable
  why: the list of models that the proxy serves or writes has a form or value that this Codex cannot read
  says:
    failed to parse model_catalog_json: https://github.com/router-for-me/CLIProxyAPI/issues/5262
    failed to decode models response: Codex 0.177.4
- rule: frame-ignored
  why: the socket was closed without response.completed or an error that Codex can read
  says:
    websocket closed by server before response.completed: Codex 0.177.4
- id: context-overflow
  usually: nobody
  why: the conversation is too long for the model; if it is not long, a translator has sent images as text, or dropped the token counts by which Codex compacts
  says:
    ran out of room in the model's context window: Codex 0.177.4
    context_length_exceeded: Codex 0.177.4
    exceeds the context window: https://github.com/farion1231/cc-switch/issues/4465
    maximum context length: a common wording
    prompt is too long: a common wording
    exceeds the available context size: a common wording
- id: stopped-early
  usually: provider
  why: the model was stopped by its token limit or a filter
  says:
    Incomplete response returned, reason: Codex 0.177.4

# What any program might print
- id: client-left
  usually: nobody
  vague: true
  statuses: [499]
  why: the client hung up
  says:
    context canceled: Go's own
- id: limit
  rule: provider-failed
  usually: provider
  vague: true
  statuses: [402, 429]
  why: a rate limit, a quota or the credit is used up
  says:
    hit your usage limit: Codex 0.177.4
    Quota exceeded: Codex 0.177.4
    usage_limit_reached: https://github.com/router-for-me/CLIProxyAPI/issues/2919
    insufficient_quota: Codex 0.177.4
    rate_limit_exceeded: Codex 0.177.4
    rate limit: a common wording
- id: key
  usually: setup
  vague: true
  statuses: [401, 403]
  why: a key is missing, wrong or expired, or has no right to this model
  says:
    Missing environment variable: Codex 0.177.4
    API key not valid: https://github.com/continuedev/continue/issues/10290
    invalid_api_key: https://github.com/Wei-Shaw/sub2api/issues/4789
    Incorrect API key: a common wording
    no auth available: a common wording
- id: address
  mentions: [api-version, wire_api]
  usually: setup
  vague: true
  statuses: [404, 405]
  why: the address or the model's name is wrong, such as a base_url without /v1, or the endpoint lacks this route or API version
  says:
    model_not_found: a common wording
    model is not supported: a common wording
- id: unreachable
  usually: setup
  vague: true
  why: nothing answers at the address; the proxy is down, or base_url has the wrong scheme, host or port, or a system proxy is in the way
  says:
    error sending request: Codex 0.177.4
    "Bad Gateway: Unknown error, url: http://127.0.0.1": https://github.com/farion1231/cc-switch/issues/4686
    connection refused: a common wording
- id: too-large
  mentions: [message too big, request too large, request is too large, payload too large, entity too large, body too large, body size]
  rule: refused
  vague: true
  statuses: [413]
  why: the request, often a long thread with images, is past a size limit of the proxy or of a server before or behind it
  says:
    close 1009: https://github.com/router-for-me/CLIProxyAPI/issues/4409
- id: encoding
  mentions: [zstd, xb5, UnicodeDecodeError, invalid JSON body, body as JSON, parse request body, parse the request body]
  rule: refused
  vague: true
  statuses: [415]
  why: a body is not plain JSON, mostly a request that is compressed with zstd, as Codex sends it under a ChatGPT login, and was not decoded
  says:
    invalid character {x} looking for beginning of value: https://github.com/QuantumNous/new-api/issues/4913
    codec can't decode byte 0xb5: Python's own
- id: outage
  rule: provider-failed
  usually: provider
  vague: true
  statuses: [408, 503]
  why: the provider is down or overloaded; a gateway may also answer so when it has hidden a refusal
  says:
    Selected model is at capacity: Codex 0.177.4
- id: crash
  rule: server-error
  vague: true
  statuses: [500]
  why: the proxy or the provider failed with HTTP 500, whose reason Codex does not show
  says:
    currently experiencing high demand: Codex 0.177.4
- rule: unreadable-reply
  vague: true
  why: the stream ended without a response.completed that Codex can read; the translator left it out or wrote it wrongly, or hid a failure of the upstream
  says:
    stream closed before response.completed: Codex 0.177.4
- rule: no-answer
  mentions: [timed out, timeout]
  vague: true
  usually: provider
  why: the stream stalled or broke off, at the provider or at a timeout on the way
  says:
    idle timeout waiting for SSE: Codex 0.177.4
    error decoding response body: Codex 0.177.4
