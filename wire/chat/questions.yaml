# What a survey asks. internal/running/survey/questionnaire.go explains the keys.
request: '{"model":{{model}},"messages":[{{use "user" ""}}]{{way "limit"}}}'
pieces:
  user: '{"role":"user","content":"Say OK in JSON."}'
  message: '{"role":"{{.}}","content":"Say OK."}'
  schema: '{"type":"object","properties":{}}'
  tool: '{"type":"function","function":{"name":{{quote .}},"description":"A probe.","parameters":{{use "schema" ""}}}}'
  tools: '"tools":[{{use "tool" "probe"}}]'
  with-schema: '"tools":[{"type":"function","function":{"name":"probe","description":"A probe.","parameters":{{.}}}}]'
  named: '{"type":"function","function":{"name":"{{.}}"}}'
  entry: '{"id":{{quote .}},"type":"function","function":{"name":"probe","arguments":"{}"}{{way "signature"}}}'
  call: '{"role":"assistant","content":null,"tool_calls":[{{use "entry" .}}]{{way "reasoning"}}}'
  result: '{"role":"tool","tool_call_id":{{quote .}},"content":"OK."}'
  turn: '{{use "call" .}},{{use "result" .}}'
  history: '{{use "tools" ""}},"messages":[{{use "user" ""}},{{.}}]'
  # What leads up to a message in that role.
  until: '{{if eq . "assistant"}}{{use "user" ""}},{{end}}{{if eq . "tool"}}{{use "user" ""}},{{use "turn" "abc123XYZ"}}{{else}}{{use "message" .}}{{end}}'

forks:
  - name: limit
    ways: [{text: ',"max_completion_tokens":16'}, {text: ',"max_tokens":16'}, {text: ''}]
  - name: reasoning
    ask: '{{use "history" (use "turn" "abc123XYZ")}}'
    ways:
      - text: ''
      - {text: ',"reasoning_content":"I call it."', rule: {check: reasoning-replay, field: reasoning_content}}
  - name: signature
    ask: '{{use "history" (use "turn" "abc123XYZ")}}'
    ways:
      - text: ''
      - text: ',"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}'
        rule: {check: reasoning-replay, field: tool_calls.0.extra_content.google.thought_signature}

call: '"stream":true,"stream_options":{"include_usage":true},"max_completion_tokens":null,"max_tokens":null,{{use "tools" ""}},"tool_choice":"{{.Word}}","messages":[{"role":"user","content":"call probe {}"}]'

trials:
  # The shapes that every profile has.
  - {rule: {check: request-shape}, ask: '"temperature":{{.Word}}', control: "1", words: ['"hot"']}
  - rule: {check: tool-type}
    ask: '"tools":[{{if .Text}}{{.Text}}{{else}}{{use "tool" "probe"}}{{end}}]'
    into: allow
    words: [function, 'custom={"type":"custom","custom":{"name":"probe"}}', 'browser_search={"type":"browser_search"}', 'code_interpreter={"type":"code_interpreter"}']
    other: 'other={"type":"toolcert_probe"}'
  - {rule: {check: tool-shape}, ask: '"tools":[{{or .Text (use "tool" "probe")}}]', words: ['flat={"type":"function","name":"probe"}']}
  - rule: {check: item-shape}
    ask: '"messages":[{{if ne .Word "user"}}{{use "message" .Word}},{{end}}{{use "user" ""}}]'
    control: user
    into: allow
    words: [system, developer, latest_reminder]
    other: toolcert_probe
  - rule: {check: foreign-member}
    ask: '{{with .Text}}"{{$.Word}}":{{.}}{{end}}'
    into: allow
    words: ['reasoning={"effort":"low"}', 'max_output_tokens=16']
  - rule: {check: call-shape}
    ask: '{{use "history" (print `{"role":"assistant","content":null,"tool_calls":[{"id":"abc123XYZ","type":"function","function":{"name":"probe","arguments":` .Word `}` (way "signature") `}]` (way "reasoning") `},` (use "result" "abc123XYZ"))}}'
    control: '"{}"'
    words: ['{}']

  # Members and values
  - rule: {check: member-refused, allow: [model, messages, tools, tool_choice, stream, stream_options]}
    ask: '{{use "tools" ""}}{{if eq .Word "max_tokens" "max_completion_tokens"}},"max_tokens":null,"max_completion_tokens":null{{end}}{{if eq .Word "top_logprobs"}},"logprobs":true{{end}}{{with .Text}},"{{$.Word}}":{{.}}{{end}}'
    into: allow
    words: [
      max_tokens=16, max_completion_tokens=16, parallel_tool_calls=true, store=false, 'metadata={}', 'prompt_cache_key="probe"', 'prompt_cache_retention="24h"',
      'reasoning_effort="low"', 'verbosity="medium"', 'response_format={"type":"text"}', 'service_tier="auto"', 'user="probe"', 'safety_identifier="probe"',
      temperature=1, top_p=1, top_k=1, frequency_penalty=0, presence_penalty=0, seed=1, n=1, 'stop=["END"]', logprobs=false, top_logprobs=1, 'logit_bias={}',
      'thinking={"type":"enabled"}', 'reasoning_format="parsed"', include_reasoning=true, random_seed=1, safe_prompt=false, repetition_penalty=1,
    ]
    other: toolcert_probe=1
  - rule: {check: member-refused, in: assistant}
    ask: '"messages":[{{use "user" ""}},{"role":"assistant","content":"OK."{{with .Word}},"{{.}}":"I say it."{{end}}},{{use "user" ""}}]'
    into: deny
    words: [reasoning_content, reasoning]
  - rule: {check: value-refused, field: response_format.type}
    ask: '"response_format":{"type":"{{.Word}}"{{.Text}}}'
    control: text
    into: deny
    words: [json_object, 'json_schema=,"json_schema":{"name":"probe","schema":{"type":"object","properties":{},"additionalProperties":false}}']
  - {rule: {check: value-refused, field: reasoning_effort}, ask: '"reasoning_effort":"{{.Word}}"', control: low, into: deny, words: [none, minimal, medium, high, xhigh, max]}
  - rule: {check: part-refused}
    ask: '"messages":[{"role":"user","content":[{"type":"text","text":"Say OK."}{{with .Text}},{"type":"{{$.Word}}","{{$.Word}}":{{.}}}{{end}}]}]'
    into: deny
    words:
      - 'image_url={"url":"IMAGE"}'
      - 'file={"filename":"a.pdf","file_data":"PDF"}'
  - {rule: {check: options-without-stream}, ask: '{{.Word}}', words: ['"stream_options":{"include_usage":true}']}

  # Tools
  - {rule: {check: name-length}, ask: '"tools":[{{use "tool" (letters .N)}}]', into: limit, size: 5, most: 300}
  - {rule: {check: name-pattern}, ask: '"tools":[{{use "tool" (print "a" .Word "a")}}]', into: characters, words: &characters ["0123456789", _, "-", ., ":", /, " ", "!#$%&()*+,;<>?@|~"]}
  - {rule: {check: name-start}, ask: '"tools":[{{use "tool" (print .Word "aa")}}]', into: characters, words: *characters}
  - {rule: {check: duplicate-tool}, ask: '"tools":[{{use "tool" "probe"}},{{use "tool" .Word}}]', control: other, words: [probe]}
  - {rule: {check: tool-count}, ask: '"tools":[{{many .N "tool"}}]', into: limit, size: 2, most: 520}
  - {rule: {check: empty-tools}, ask: '{{.Word}}', words: ['"tools":[]']}
  - {rule: {check: parallel-without-tools}, ask: '{{if not .Word}}{{use "tools" ""}},{{end}}"parallel_tool_calls":true', words: [alone]}
  - rule: {check: custom-unsupported}
    ask: '"tools":[{"type":"custom","custom":{"name":"{{.Word}}"}}]'
    control: apply_patch
    into: allow
    words: [apply_patch, exec]
  - &schema
    rule: {check: schema-root}
    ask: '{{use "with-schema" (or .Word (use "schema" ""))}}'
    words: ['{"oneOf":[{"type":"object"},{"type":"null"}]}']
  - {<<: *schema, rule: {check: schema-root, unions: true}, adds: true, if-taken: true, words: ['{"properties":{}}']}
  - {<<: *schema, rule: {check: schema-items}, words: ['{"type":"object","properties":{"a":{"type":"array"}}}']}
  - &reference
    <<: *schema
    rule: {check: schema-recursive}
    control: '{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object"}}}'
    words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}}}}}']
  - {<<: *reference, rule: {check: schema-ref-type}, words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a","type":"object"}},"$defs":{"a":{"type":"object"}}}']}

  # The choice
  - rule: {check: choice-unsupported}
    ask: '{{use "tools" ""}}{{with .Word}},"tool_choice":{{or $.Text (quote .)}}{{end}}'
    into: deny
    words: &choices
      - auto
      - none
      - required
      - 'named={"type":"function","function":{"name":"probe"}}'
      - 'allowed={"type":"allowed_tools","allowed_tools":{"mode":"auto","tools":[{"type":"function","function":{"name":"probe"}}]}}'
  - {rule: {check: choice-shape}, ask: '{{use "tools" ""}},"tool_choice":"{{.Word}}"', control: auto, into: allow, words: [any]}
  - {rule: {check: choice-without-tools}, ask: '{{with .Word}}"tool_choice":{{or $.Text (quote .)}}{{end}}', into: deny, words: *choices}
  - {rule: {check: choice-undeclared}, ask: '{{use "tools" ""}},"tool_choice":{{use "named" .Word}}', control: probe, words: [other]}
  - {rule: {check: choice-null}, ask: '{{use "tools" ""}}{{.Word}}', words: [',"tool_choice":"<null>"']}

  # History
  - &items
    rule: {check: call-unanswered}
    ask: '{{use "history" (fill (or .Text `{{use "turn" "abc123XYZ"}}`) "")}}'
    words: ['it={{use "call" "abc123XYZ"}},{{use "user" ""}}']
  - {<<: *items, rule: {check: call-arguments}, words: ['it={"role":"assistant","content":null,"tool_calls":[{"id":"abc123XYZ","type":"function","function":{"name":"probe","arguments":"{"}{{way "signature"}}}]{{way "reasoning"}}},{{use "result" "abc123XYZ"}}']}
  - {<<: *items, rule: {check: result-orphan}, words: ['it={{use "turn" "abc123XYZ"}},{{use "result" "def456UVW"}}']}
  - {<<: *items, rule: {check: result-without-id}, words: ['it={{use "turn" "abc123XYZ"}},{"role":"tool","tool_call_id":"","content":"OK."}']}
  - {<<: *items, rule: {check: duplicate-result}, words: ['it={{use "turn" "abc123XYZ"}},{{use "result" "abc123XYZ"}}']}
  - <<: *items
    rule: {check: duplicate-call-id}
    control: 'it={{use "turn" "abc123XYZ"}},{{use "turn" "def456UVW"}}'
    words: ['it={{use "turn" "abc123XYZ"}},{{use "turn" "abc123XYZ"}}']
  - <<: *items
    rule: {check: reasoning-replay, all-turns: true}
    adds: true
    words: ['it={"role":"assistant","content":null,"tool_calls":[{"id":"abc123XYZ","type":"function","function":{"name":"probe","arguments":"{}"}}]},{{use "result" "abc123XYZ"}},{{use "message" "assistant"}},{{use "user" ""}}']
  - &id {rule: {check: call-id}, ask: '{{use "history" (use "turn" (letters .N))}}', into: limit, size: 9, most: 300}
  - {<<: *id, into: minimum, most: 1}
  - rule: {check: call-id}
    ask: '{{use "history" (use "turn" (printf "%.9s" (print "a" .Word "aaaaaaaa")))}}'
    into: characters
    words: *characters
  - rule: {check: call-count}
    ask: '{{use "history" (print `{"role":"assistant","content":null,"tool_calls":[` (many .N "entry") `]` (way "reasoning") `},` (many .N "result"))}}'
    into: limit
    size: 2
    most: 140
  # Each word is a role, and the one that follows it.
  - rule: {check: message-order}
    ask: '{{use "tools" ""}},"messages":[{{with .Word}}{{$roles := split .}}{{use "until" (index $roles 0)}},{{if ne (index $roles 1) "user"}}{{use "message" (index $roles 1)}},{{end}}{{end}}{{use "user" ""}}]'
    into: not-after
    words: [
      user user, tool user, system system, developer system, user system, assistant system, tool system,
      system developer, developer developer, user developer, assistant developer, tool developer, system assistant, assistant assistant,
    ]
  - {rule: {check: message-order}, ask: '"messages":[{{use "until" .Word}}]', control: user, into: not-last, words: [assistant, system]}
