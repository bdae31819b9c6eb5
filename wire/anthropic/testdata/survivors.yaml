# Why the judge may pass some mutants in the anthropic style. internal/running/gauge/survivors.yaml explains the notation.
# The reasons are model-written.

# The upstream request
- why: The translator picks whether it streams, and a limit that is generous. A request without marks for the cache gets the same answer.
  mutants: ["anthropic request stream: (change|delete)", "anthropic request max_tokens: change", "anthropic request cache_control: delete"]
- why: The effort is still there, and some models take it without the member thinking.
  mutants: ["anthropic request thinking: delete"]
- why: The order of tools says nothing, and results pair with their calls by id.
  mutants: ["anthropic request tools[]: swap with []", "anthropic request messages[user].content[tool_result]: swap with [tool_result]"]
- why: The order of the model's text and its calls within one message tells it nothing.
  mutants: ["anthropic request messages[assistant].content[tool_use]: swap with [text]"]
- why: A tool may have any legal alias. The recorded model still calls the old one, which is then the model's fault.
  mutants: ["anthropic request tools[].name: (change|cut|double)"]
- why: Without additionalProperties a function that is not strict takes the same arguments.
  mutants: ["anthropic request tools[].input_schema.additionalProperties: (change|delete|rename)"]
- why: >
    A known gap, as on Chat. The function that stands for a search or a custom tool is the translator's own, and the judge asks only
    that its schema is valid and has a string for the query or the input.
  in: (dialects/*|descriptions/grammar)
  mutants:
    - "anthropic request tools[].description: (change|cut)"
    - "anthropic request tools[].input_schema.properties.(limit|limit.type|query.description|input.description): *"
    - "anthropic request tools[].input_schema.required: (delete|rename)"
    - "anthropic request messages[assistant].content[tool_use].input.input: rename"
- why: This is the result of a search, which the translator words itself. The tools that it found are checked.
  in: dialects/search
  mutants: ["anthropic request messages[user].content[tool_result].content*"]
- why: This request has thinking off, so the provider has no use for earlier thinking.
  in: answers/reasoning-goes-back
  mutants:
    - "anthropic request messages[assistant].content[thinking](: delete|: double|.thinking: (change|cut|double))"
    - "anthropic request messages[assistant].content[text]: swap with [thinking]"

# The client reply
- why: A translator may keep a signature as it likes. In a real conversation the next turn shows whether it goes back.
  mutants: ["anthropic (reply output[reasoning]|stream [output_item.done].item).encrypted_content: (change|cut|delete|double|rename)"]
- why: The next request puts thinking, text and calls in one message again, where their order is checked.
  mutants: ["anthropic reply output[(assistant|function_call)]: swap with [(assistant|reasoning)]"]
- why: The input has one delta, and is as good without it, since the item's done event holds it whole.
  mutants: ["anthropic stream [custom_tool_call_input.delta](: delete|.(delta|type): *)"]
