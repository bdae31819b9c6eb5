# What to change in a translator that breaks each rule. One or two sentences, to stand alone under a finding.

# Tools
tool-lost: Offer every tool of tools, additional_tools and tool_search_output, and of each namespace in them. Name it namespace__name, cut to 64 bytes, and use that name in history and the choice too. The namespace functions is the same as none.
tool-repeated: Keep one table of tools for each request, keyed by namespace and name, and offer each entry once.
description-changed: Copy the description whole. Add your own words before or after it.
schema-changed: Pass parameters on as raw JSON. If a provider refuses a keyword, rewrite it so that it accepts the same arguments.
alias-shared: After joining or cutting, look the name up in the request's table. Give the second tool a suffix made from its namespace and name.
alias-unstable: Make each alias from the tool's namespace and name alone, never from a counter, a map's order or chance.
alias-moved: Make each alias, and any suffix, from the tool's namespace and name, not from its position.
prompt-misnames-tool: Write your prompt after the tools have their aliases, from the same table.
search-lost: Pass tool_search on, or offer it as a function if the upstream has none, and return its call as a tool_search_call with execution "client" and its arguments as an object.
description-stale: When a tool is declared again, let the latest declaration win.
union-misplaced: Put the merged namespace where it first occurs, and take it out of the later places.
search-record-changed: Change only the tools list of a tool_search_output. Keep the item, even if its list is then empty.
conflict-settled: If two declarations of one tool differ in kind or schema, forward both unchanged or answer HTTP 400.
namespace-changed: Leave a request untouched unless a namespace occurs twice in it.
grammar-lost: Pass a custom tool's format on. If the tool becomes a function, put the grammar in its description.
namespace-description-lost: Put the namespace's description before that of one of its tools.
added-tool-returned: Leave out a hosted tool such as web_search unless you run it yourself. Do not offer it as a function.

# History
history-wrong-tool: Name each replayed call by its namespace and name, through the same table as the tools.
history-guessed: Give a replayed call that no declaration backs a legal name that no offered tool has.
history-adopted: Look a replayed name up among the declared names only. If it equals an alias by chance, give it another.
history-misnamed: Name each replayed call by its namespace and name, through the same table as the tools.
history-lost: Replay every call in input with its result, whatever its kind and whether or not a message comes before it. On Chat, neighbouring calls share one assistant message, and a call without a result gets a placeholder.
history-changed: Replay arguments as the string that they are, once, without parsing and writing them again.
result-lost: Translate every output item, also custom_tool_call_output. Its output may be a string or a list of parts, and one call may have several.
result-mispaired: Pair results with calls by call_id, taking the nearest earlier call. If you rewrite an id, rewrite both.
message-lost: Carry every text part of every message, instructions and agent_message items included. On a socket, keep the prewarm's input. Refuse a task that OpenAI has encrypted.
image-as-text: Send an input_image as an image part. On Chat, put a result's image in a user message after the results.
image-lost: Send an input_image as an image part. On Chat, put a result's image in a user message after the results.
image-replaced: Send the image itself. Use a placeholder only for a model that takes none.
namespace-left: Remove the member namespace from replayed calls and the choice once you have joined it to the name.
tools-as-message: An additional_tools item has a role and no content. Move its tools to the tool list, and drop the item.
reasoning-lost: Return the model's reasoning as a reasoning item, and put a replayed one back in the assistant message of its calls. Keep encrypted_content and its id unchanged.
conversation-lost: Forward previous_response_id, rebuild the history that it stands for, or refuse it with the code previous_response_not_found.

# Choice
choice-wrong-tool: Resolve a named choice by namespace, name and kind, through the same table as the tools.
choice-weakened: Translate each mode to the upstream's own form. If the provider lacks it, answer HTTP 400.
choice-imposed: Send auto, or no choice, when the client leaves it to the model.
allowed-tools-changed: Offer only the allowed tools, or translate the list through the table of names.

# Content and options
text-changed: Copy texts byte for byte. Decode a stream as UTF-8 across its chunks, and cut nothing.
text-repeated: Send each text once. In a stream, close an item only at the first finish reason. Once the client has a part of a reply, fail the turn and do not ask again.
text-invented: Put no words of your own in the answer. Report a failure as an error.
text-split: Keep one message item open until the reply ends or a call begins. An empty member of a chunk closes nothing.
role-changed: Keep each text in its role. Only developer may become system, or the user's text. Move a <think> block at the start of an answer into a reasoning item.
order-changed: Keep messages, parts and calls in their order. On Chat, move only what stands between calls and their results.
prompt-demoted: Send the opening instructions and developer messages with the role system.
space-trimmed: Do not trim a tool's result.
reasoning-dropped: Return the provider's reasoning, such as reasoning_content, a thinking block or a thought part, as a reasoning item with a summary.
option-lost: Forward this member or header with its value. On Chat, text.format becomes response_format.
hint-lost: Forward this member or header where the upstream has a place for it. For its cache, keep the order of tools and of their schemas' keys, and put no time or counter in the prompt.
value-invented: Leave unset what the client left unset, above all a small token limit and strict.
usage-changed: Put input_tokens, with the cached ones, output_tokens and total_tokens in response.completed. On Chat, send stream_options.include_usage, and read the last chunk, whose choices are empty.

# Sessions and WebSocket
compaction-missing: When input ends in a compaction_trigger, ask the model for a summary. Return it as one output item of type compaction, with the summary inside encrypted_content. Pass /responses/compact on to a provider that has it.
trigger-misplaced: Add nothing behind a compaction_trigger, and keep neither it nor the history before it afterwards.
summary-lost: Carry the summary inside encrypted_content, and turn a replayed compaction item into a user's message with it. Forward a provider's own item unchanged.
history-stale: A frame without previous_response_id replaces the socket's history. Keep one history for each socket.
upgrade-broken: Answer GET /responses with HTTP 426, unless you serve WebSocket.
prewarm-unanswered: Answer a frame with generate false by response.created and response.completed, and keep its input for the next frame.
frame-forwarded: Answer a prewarm yourself, and remove type and generate before you post a frame upstream.
frame-ignored: 'Send one JSON event in each frame, without "data: ". Give an error frame the HTTP status as its member status.'
frame-stray: Send nothing after the final event of a reply. Ignore response.interrupt if you do not act on it.

# Returned calls
wrong-dispatch: Restore a call by exact lookup of its alias in the table of this request, never by splitting or by its end.
name-not-restored: Return each call with the name and namespace that the client declared, in output_item.done and the final output. Look them up in a table from the request. On Chat, a custom tool's call comes under custom, not function.
kind-changed: Keep each tool's kind in the table of names. Return a custom tool's call as a custom_tool_call, with the one string argument as its input.
call-lost: Send response.output_item.done for each call when the upstream ends, whatever its finish reason. From Chat, gather calls by index, and start a new one at a new id.
call-unreadable: Give each call a string call_id, a name, and arguments or input as a string. If the provider gave it no name, drop the call or fail the turn.
call-repeated: Send one response.output_item.done for each call. A chunk that repeats the id or the name starts no new call.
call-id-changed: Return the provider's call id as call_id.
call-id-missing: Make up a random call_id for each call that has none.
arguments-changed: Join the pieces of the arguments as they come, each once, and return that string. For a custom tool, return the value of its one argument.
deltas-differ: Send each piece of the arguments in one delta, or send no deltas.
text-lost: Send the whole text in a message item in response.output_item.done. Codex keeps nothing of deltas alone. Decode UTF-8 across chunks, not in each by itself.
name-guessed: Pass a name that is no alias back untouched, so that Codex tells the model.
name-invented: Pass a name that is no alias back untouched, so that Codex tells the model.
foreign-name-restored: Build the table of names anew for each request, and share none.
events-disagree: Build added, done and the final output from one item, with all of its members and after its name is restored.
event-order: Begin with response.created, end with one final event, number the events, and give each item its own output_index, from added to done.
item-id-mismatch: Give each item a new id of at most 64 bytes that begins with fc_, ctc_, msg_ or rs_, by its type.
stream-held-back: Write and flush each event as the upstream's chunk arrives.

# Failures
no-answer: End every request in a final event or an HTTP error, also when the upstream stops or your own code throws.
not-forwarded: Answer a turn only with what the upstream said. Only a frame with generate false needs no upstream.
refused: Accept this request, which Codex may send. Pass over members and items that you do not know, decode zstd, and raise any limit on its size. If the upstream had answered, read its reply in the form in which it came.
event-shape: Give each event the members that OpenAI's SDKs require, an event line with its type, and the stream the Content-Type text/event-stream.
input-list: Send a string input as a list with one message of the user's.
result-text: Join the texts of a result into one string for this provider, with a placeholder for each image.
item-type: Turn the item into a message or a function's call for this provider. Drop the record of a tool that another provider ran.
value-required: Always send this value to this provider. If it only streams, gather its stream for a client that asked for none.
call-arguments: Replay arguments that are not a JSON object inside one, such as {"arguments":"..."}.
encrypted-content: Drop the id and the encrypted content of reasoning that this provider did not encrypt. Turn such a compaction into a message.
server-error: Your code failed on this request. 'toolcert show' has the request and what the proxy printed meanwhile.
unreadable-request: Send one JSON object, and drop Content-Encoding if you have decoded the body.
unreadable-reply: Answer a streamed request with events that end in response.completed and a blank line, and any other with one response object.
bad-finish: Give response.completed a response.id. Give usage, if there is any, input_tokens, output_tokens and total_tokens, and each details object its count.
malformed-accepted: Answer HTTP 400 for a namespace without a name or a list of named tools.
error-swallowed: Relay an HTTP error with its status. If a stream fails or stops early, end with response.failed, never with response.completed.
error-changed: Keep the provider's status and message. Codex retries every status but 400 and 429.
error-unrecognised: Keep error.code, such as context_length_exceeded, in the error body and in response.failed. Keep the status 429.
error-retried: Refuse with HTTP 400, and do not repeat upstream a request that got one.
turn-killed: Pass a call to an unknown name back untouched. Codex tells the model, which tries again.
half-call: Mark a call done only once the upstream has ended well. On the finish reason length, send response.incomplete.
provider-failed: This is the provider's doing. See that its error reaches the client.
unoffered-call: This is the model's doing. Pass the call back untouched.
bookkeeping-leak: Keep your table of names beside the request, not inside it.
key-forwarded: Replace the Authorization header with the provider's key.
secret-printed: Log sizes, names and statuses, and no body or key.
step-unmet: Read the scenario's Then step with 'toolcert show'. It says what is asked beyond the general rules.

# What providers refuse
tool-type: Flatten namespaces into functions, turn tool_search and each custom tool into one, and leave out hosted tools such as web_search.
tool-shape: On Chat, put name, description and parameters under function. On the other APIs, they stand in the tool itself. Leave out a hosted tool that the upstream lacks.
tool-field: Drop this member from the tool for this provider.
choice-shape: On Chat, a named choice is {"type":"function","function":{"name":ALIAS}}.
choice-null: Leave tool_choice out when it is unset.
item-shape: Give each Chat message a role that Chat has, and content or tool_calls. Drop namespace from calls.
call-shape: Replay each call with its id, its name and its arguments as a string.
foreign-member: Build the upstream request from the members that its API has. Do not copy the client's.
request-shape: Write this member as the upstream's API defines it. Chat nests what Responses has flat, as in image_url.url, format.grammar.definition and response_format.json_schema.schema.
member-refused: Drop this member for this provider.
value-refused: Map this value to the nearest one that the provider takes. If it takes none, leave the member out.
part-refused: Replace this kind of part with text for this provider.
options-without-stream: Send stream_options only with stream true.
name-length: Cut every name to the limit, in tools, history and the choice, with a suffix where two then clash. Restore it through a table.
name-pattern: Replace each other character with an underscore, with a suffix where two names then clash. Restore it through a table.
name-start: After cutting a name, drop leading characters until it starts with a letter.
duplicate-namespace: Merge all occurrences of a namespace, in tools, additional_tools and search outputs, into the first.
duplicate-tool: Keep one table of tools for each request, keyed by namespace and name, and offer each entry once.
reserved-namespace: Rename or flatten this namespace for this provider, and restore it on the way back.
hosted-conflict: Add no image_generation tool to a request that declares the namespace image_gen, in tools or in additional_tools.
namespace-description: Fill in a description where a namespace has an empty one.
custom-unsupported: Offer a custom tool as a function with one string argument, and return its call as a custom_tool_call.
tool-count: Answer HTTP 400 and name the limit. Do not drop tools in silence.
empty-tools: Leave tools out when the list is empty.
parallel-without-tools: Leave parallel_tool_calls out when there are no tools.
lite-request: Pass the header X-OpenAI-Internal-Codex-Responses-Lite and parallel_tool_calls on with a lite request, or rewrite its tools.
deferred-without-search: Drop defer_loading from a tool unless tool_search is offered too.
schema-root: Add "type":"object" to a schema whose root has no type.
schema-recursive: Replace the reference that closes the cycle with a description of it.
schema-ref-type: Drop the type beside a $ref, or wrap the reference in allOf.
schema-items: Add "items":{} to an array that has none.
choice-without-tools: Leave tool_choice out when there are no tools, as in a compaction.
choice-undeclared: Name the choice through the same table as the tools.
choice-unsupported: Answer HTTP 400 for a mode that the provider lacks.
item-id-prefix: Drop the id of a replayed item when you change its type, or its prefix is another type's.
call-id: Give a call and its result one new id within the provider's limits, made from the old one.
call-count: Split the calls over several assistant messages, each followed by its results.
call-namespace: Keep namespace on a replayed call when you keep namespaces in tools.
duplicate-call-id: Give the later call and its result a new id.
duplicate-result: Join all outputs of one call_id into one result.
result-without-id: Turn a result without a call id into a user's message.
call-unanswered: Keep neighbouring calls together, in one assistant message where the API has those, with all their results right behind them. Move any other message behind the results, and give a call without one a placeholder.
result-orphan: Join a late output to its call's result. Turn one whose call is gone into a user's message.
message-order: Join the opening prompts into one system message, and send later ones as the user's text. Put a turn's text and calls in one assistant message.
reasoning-replay: Return the model's reasoning as a reasoning item, and put a replayed one back in the assistant message of its calls. Gemini wants its thought signature on the first call, or for another model's call its stand-in.
call-id-pattern: Give a call and its result one new id of plain characters, made from the old one.
schema-keyword: Merge a union at the root into one object. For Gemini, send parametersJsonSchema, or keep only the keywords of its Schema type.
empty-content: Leave out a text that is empty or only white space, and a message that is then left without content.
signature-invalid: Carry the provider's signature in encrypted_content, under a prefix of your own, and replay no reasoning that lacks that prefix.
choice-under-thinking: Turn thinking off for a request with a forced choice, or answer HTTP 400.
thinking-budget: Keep the budget at 1,024 or more, and raise max_tokens above it.
cache-marks: Mark only the latest turns, and count the marks on the prompt and the tools too.
