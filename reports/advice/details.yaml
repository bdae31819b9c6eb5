# What a rule covers beyond its summary, in Markdown. A link is relative to docs/requirements.

# Tools
tool-lost: "That is every function and custom tool in `tools`, `additional_tools` or `tool_search_output`, in an entry that the provider accepts."
description-changed: "Text may be added at either end."
schema-changed: "Every property is still there, with its type, description, `required`, `enum`, `const`, `items`, pattern and bounds. A valid schema stays valid."
alias-moved: "Only scenarios of level `hardened` ask for this."
prompt-misnames-tool: "Its name from before the cut is not enough."
union-misplaced: "Top-level `tools` come first. A translator that sends no `additional_tools` item at all may move their tools to `tools`."
search-record-changed: "That holds even if an output is left empty."
conflict-settled: "Repeats conflict if they differ in a schema, a kind or a member of the namespace."
namespace-changed: "A second pass through the translator therefore changes nothing."
grammar-lost: "At level `hardened`, a function that stands for a custom tool tells the model the grammar's fixed words."
namespace-description-lost: "Codex's stock sentence may go."

# History
history-guessed: "Hazards 4 to 6 say where such a name may land."
history-changed: "It arrives once. At level `hardened`, empty arguments go to Chat as `{}`."
result-mispaired: "Two calls never end up with one id."
message-lost: "That includes the instructions."
namespace-left: "That also holds when it declares no tools."
image-replaced: "The same holds for a file. A placeholder may stand for a result's image on Chat and Gemini, and for any image where the profile's provider takes none."
reasoning-lost: "Encrypted reasoning always goes back, under the provider's id, and so does a native API's [signature](../reference/mock.md#signatures)."

# Content and options
text-changed: "That covers prompts, messages, results and answers, with their inner white space."
text-invented: "A turn in which the model said nothing has no message."
role-changed: "Reasoning is not shown as the answer. At level `hardened`, that includes reasoning in `<think>` tags."
order-changed: "At level `hardened`, reasoning stays with what it led to."
prompt-demoted: "The instructions count as such. In an API without such a role, a developer's message may be the user's text."
reasoning-dropped: "It comes in an item that Codex can read."
option-lost: "These are the output schema, `store: false` and `strict: false`. On Responses they are also `include`, `parallel_tool_calls: false`, the limits of a web search, encrypted reasoning, and the lite header beside a lite body that keeps its namespaces."
hint-lost: "These are the reasoning effort, sampling, the limit on output, a low image detail, `Retry-After`, the profile's `cache-headers` and `hosted-tools`, the counts of cached and reasoning tokens, and unstreamed usage. The same tools and prompts must also be worded the same in each turn."
value-invented: "These do harm: a token limit under 4,096, a stop sequence, an output format, truncation, an empty message, a required parameter, and `strict` on a schema that is not strict."
usage-changed: "This is asked of a streamed reply."

# Choice
choice-weakened: "A named choice, `required` and `none` keep their force."
choice-imposed: "`auto`, or no choice, does not become `none`, nor force one of the client's tools."

# Sessions and WebSocket
compaction-missing: "The item is done, has the type `compaction`, and holds `encrypted_content`. At level `hardened`, a proxy in front of a Responses provider also serves `/responses/compact`."
summary-lost: "The model that writes it sees the results so far. The summary also survives a restart of the translator."
prewarm-unanswered: "Otherwise each start of Codex costs 15 s."
frame-ignored: "That is one JSON event, which in an error has a `status`."
frame-stray: "Codex would take it for the reply to its next request."

# Returned calls
call-unreadable: "A search has `execution: \"client\"`."
name-guessed: "A tool's own joined name, or a local name that no other tool has, may run it."
name-invented: "The turn may be refused instead."
foreign-name-restored: "That covers earlier requests, and those in flight at the same time."
events-disagree: "That covers the deltas too, and text and reasoning as well as calls."
event-shape: "Among those members are `created_at` and `content_index`."
item-id-mismatch: "A call that becomes a function's call keeps no id of its old type."

# Failures
not-forwarded: "It arrives with the user's text."
server-error: "It answers with no 5xx status or redirect of its own."
unreadable-reply: "The last event has its closing blank line."
bad-finish: "`usage` may also be null."
malformed-accepted: "The error may be the translator's, or the provider's if it is passed on."
error-swallowed: "A reply that was cut or stopped does not complete. At level `hardened`, the client is told why."
error-unrecognised: "Codex compacts only on the code `context_length_exceeded`. Where a provider tells of an overflow in words alone, the translator must add that code."
error-retried: "The translator's own refusal is final, and it sends a rejected request at most twice."
half-call: "The status `incomplete` does not excuse that."
provider-failed: "`inspect` reports this as the provider's fault."
unoffered-call: "`inspect` reports this as the provider's fault."
bookkeeping-leak: "The upstream gets no member that neither the client sent nor a known provider takes, no namespace in a header or in a member such as `metadata`, and no count of what was flattened. An unknown switch or number passes, unless its name speaks of the translation."
secret-printed: "Nor may it print a result. The rule applies to a translator that toolcert started."
step-unmet: "This is reported when no general rule explains the failure, and always for an assertion on a path. Under `Then the provider takes the request`, a violation is reported under its own rule."

# What providers refuse
name-length: "Under `strict`, that is 64 bytes in tools, history and choice, and 128 for a child in a kept namespace."
name-pattern: "Under `strict`, those are `A-Z a-z 0-9 _ -`."
name-start: "Under `strict`, a flat name starts with a letter or a digit."
duplicate-namespace: "That holds across `tools` and every input item."
tool-type: "Chat has no `namespace`, `tool_search` or `web_search`."
choice-shape: "It has no `namespace`."
choice-undeclared: "That is a flat tool under its alias, or a child of `functions`."
choice-without-tools: "That includes `auto`."
foreign-member: "Examples are `input` and `text` on Chat, and `tool_call_id` on Responses."
call-unanswered: "On Chat and the native APIs, results come straight after the message with their calls. On Responses they pair by id."
result-orphan: "On Responses, an output may lack an id, or answer a stored response."
reasoning-replay: "It is required on the calls after the last user message, and on earlier ones if the profile says `all-turns`."
signature-invalid: "A fixed signature fails, and so does another provider's encrypted reasoning."
call-id: "Hash an id that does not fit, since cutting makes ids collide."
value-refused: "In place of an output schema, use the JSON mode and put the schema in the prompt."
