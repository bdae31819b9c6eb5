# What a survey asks. internal/running/survey/questionnaire.go explains the keys.
request: '{"model":{{model}},"input":[{{use "user" ""}}]{{way "limit"}}}'
pieces:
  user: '{"type":"message","role":"user","content":[{"type":"input_text","text":"Say OK in JSON."}]}'
  message: '{"type":"message","role":"{{.}}","content":[{"type":"{{if eq . "assistant"}}output{{else}}input{{end}}_text","text":"Say OK."}]}'
  schema: '{"type":"object","properties":{}}'
  tool: '{"type":"function","name":{{quote .}},"description":"A probe.","strict":false,"parameters":{{use "schema" ""}}}'
  tools: '"tools":[{{use "tool" "probe"}}]'
  with-schema: '"tools":[{"type":"function","name":"probe","description":"A probe.","strict":false,"parameters":{{.}}}]'
  namespace: '{"type":"namespace","name":"{{.}}","description":"Probes.","tools":[{{use "tool" "probe"}}]}'
  search: '{"type":"tool_search","execution":"client","description":"Finds tools.","parameters":{{use "schema" ""}}}'
  bare-call: '{"type":"function_call","call_id":{{quote .}},"name":"probe","arguments":"{}"}'
  call: '{{way "reasoning"}}{{use "bare-call" .}}'
  result: '{"type":"function_call_output","call_id":{{quote .}},"output":"OK."}'
  turn: '{{use "call" .}},{{use "result" .}}'
  history: '{{use "tools" ""}},"input":[{{use "user" ""}},{{.}}]'
  until: '{{if eq . "assistant"}}{{use "user" ""}},{{end}}{{use "message" .}}'

forks:
  - name: limit
    ways:
      - text: ',"store":false,"max_output_tokens":16'
      - text: ',"store":false'
      - text: ''
      - {text: ',"store":false,"stream":true', rule: {check: value-required, field: stream, allow: ["true"]}}
  - name: reasoning
    ask: '{{use "history" (use "turn" "abc123XYZ")}}'
    ways:
      - text: ''
      - {text: '{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"I call it."}]},', rule: {check: reasoning-replay}}

call: '"stream":true,"max_output_tokens":null,{{use "tools" ""}},"tool_choice":"{{.Word}}","input":[{"role":"user","content":"call probe {}"}]'
namespaced-call: '"stream":true,"max_output_tokens":null,"tools":[{{use "namespace" "probes"}}],"tool_choice":"{{.Word}}","input":[{"role":"user","content":"call probes/probe {}"}]'

trials:
  # The shapes that every profile has. A hosted tool that would need a set-up or another host is not tried.
  - {rule: {check: request-shape}, ask: '"temperature":{{.Word}}', control: "1", words: ['"hot"']}
  - rule: {check: tool-type}
    ask: '"tools":[{{fill (or .Text `{{use "tool" "probe"}}`) ""}}]'
    into: allow
    words:
      - 'custom={"type":"custom","name":"apply_patch","description":"A probe."}'
      - 'namespace={{use "namespace" "probes"}}'
      - 'tool_search={{use "search" ""}}'
      - 'web_search={"type":"web_search"}'
      - 'web_search_preview={"type":"web_search_preview"}'
      - 'local_shell={"type":"local_shell"}'
      - 'image_generation={"type":"image_generation"}'
      - 'x_search={"type":"x_search"}'
    other: 'other={"type":"toolcert_probe"}'
  - {rule: {check: tool-shape}, ask: '"tools":[{{or .Text (use "tool" "probe")}}]', words: ['nested={"type":"function","function":{"name":"probe"}}']}
  - {rule: {check: foreign-member}, ask: '{{with .Text}}"{{$.Word}}":{{.}}{{end}}', into: allow, words: ['reasoning_effort="low"', max_tokens=16]}
  - rule: {check: call-shape}
    ask: '{{use "history" (print (way "reasoning") `{"type":"function_call","call_id":"abc123XYZ","name":"probe","arguments":` .Word `},` (use "result" "abc123XYZ"))}}'
    control: '"{}"'
    words: ['{}']

  # Members and values
  - {rule: {check: value-required, field: store, allow: ["false"]}, ask: '"store":{{.Word}}', control: "false", words: ["null"]}
  - {rule: {check: input-list}, ask: '{{.Word}}', words: ['"input":"Say OK."']}
  - rule: {check: item-shape}
    ask: '"input":[{{if ne .Word "user"}}{{use "message" .Word}},{{end}}{{use "user" ""}}]'
    control: user
    into: deny
    words: [system, developer]
  - rule: {check: item-type}
    ask: '{{use "history" (print (fill (or .Text `{{use "message" "assistant"}}`) "") "," (use "user" ""))}}'
    into: deny
    words:
      - 'custom_tool_call={{way "reasoning"}}{"type":"custom_tool_call","call_id":"abc123XYZ","name":"apply_patch","input":"x"},{"type":"custom_tool_call_output","call_id":"abc123XYZ","output":"OK."}'
      - 'tool_search_call={{way "reasoning"}}{"type":"tool_search_call","call_id":"abc123XYZ","execution":"client","arguments":{}},{"type":"tool_search_output","call_id":"abc123XYZ","execution":"client","status":"completed","tools":[]}'
      - 'additional_tools={"type":"additional_tools","role":"developer","tools":[{{use "tool" "other"}}]}'
      - 'agent_message={"type":"agent_message","author":"/a","recipient":"/b","content":[{"type":"input_text","text":"Say OK."}]}'
      - 'web_search_call={"type":"web_search_call","status":"completed","action":{"type":"search","query":"probe"}}'
  - rule: {check: member-refused, in: message}
    ask: '"input":[{{use "user" ""}},{"type":"message","role":"assistant","content":[{"type":"output_text","text":"OK."}]{{with .Text}},"{{$.Word}}":{{.}}{{end}}},{{use "user" ""}}]'
    into: deny
    words: ['phase="final_answer"', 'internal_chat_message_metadata_passthrough={"turn_id":"1"}']
  - rule: {check: encrypted-content}
    ask: '"input":[{{use "user" ""}},{"type":"reasoning","summary":[]{{.Word}}},{{use "message" "assistant"}},{{use "user" ""}}]'
    words: [',"encrypted_content":"probe"']
  - rule: {check: member-refused, allow: [model, input, tools, tool_choice, stream, previous_response_id]}
    ask: '{{use "tools" ""}}{{with .Text}},"{{$.Word}}":{{.}}{{end}}'
    into: allow
    words: [
      'instructions="Be brief."', max_output_tokens=16, parallel_tool_calls=true, store=false, 'metadata={}', 'client_metadata={}', 'prompt_cache_key="probe"',
      'reasoning={}', 'include=["reasoning.encrypted_content"]', 'text={"format":{"type":"text"}}', 'service_tier="auto"', 'truncation="disabled"',
      'user="probe"', 'safety_identifier="probe"', temperature=1, top_p=1, 'prompt_cache_retention="24h"', 'context_management=[{"type":"compaction"}]',
    ]
    other: toolcert_probe=1
  - rule: {check: member-refused, in: reasoning}
    ask: '"input":[{{use "user" ""}},{"type":"reasoning","summary":[]{{with .Text}},"{{$.Word}}":{{.}}{{end}}},{{use "message" "assistant"}},{{use "user" ""}}]'
    into: deny
    words: ['content=[{"type":"reasoning_text","text":"I say it."}]']
  - rule: {check: value-refused, field: text.format.type}
    ask: '"text":{"format":{"type":"{{.Word}}"{{.Text}}}}'
    control: text
    into: deny
    words: [json_object, 'json_schema=,"name":"probe","schema":{"type":"object","properties":{},"additionalProperties":false}']
  - rule: {check: value-refused, field: reasoning.effort}
    ask: '"reasoning":{ {{- with .Word}}"effort":"{{.}}"{{end -}} }'
    into: deny
    words: [none, minimal, low, medium, high, xhigh, max]
  - rule: {check: part-refused}
    ask: '"input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"Say OK."}{{with .Text}},{"type":"{{$.Word}}",{{.}}}{{end}}]}]'
    into: deny
    words:
      - 'input_image="detail":"auto","image_url":"IMAGE"'
      - 'input_file="filename":"a.pdf","file_data":"PDF"'
  - {rule: {check: options-without-stream}, ask: '{{.Word}}', words: ['"stream_options":{"include_obfuscation":false}']}

  # Tools
  - {rule: {check: name-length}, ask: '"tools":[{{use "tool" (letters .N)}}]', into: limit, size: 5, most: 300}
  - &child
    rule: {check: name-length, joined: true}
    ask: '"tools":[{"type":"namespace","name":"probes","description":"Probes.","tools":[{{use "tool" (letters (or .N 5))}}]}]'
    adds: true
    words: [at-the-limit]
  - {<<: *child, rule: {check: name-length}, words: [], into: child-limit, size: 5, most: 300}
  - {rule: {check: name-pattern}, ask: '"tools":[{{use "tool" (print "a" .Word "a")}}]', into: characters, words: &characters ["0123456789", _, "-", ., ":", /, " ", "!#$%&()*+,;<>?@|~"]}
  - {rule: {check: name-start}, ask: '"tools":[{{use "tool" (print .Word "aa")}}]', into: characters, words: *characters}
  - {rule: {check: duplicate-tool}, ask: '"tools":[{{use "tool" "probe"}},{{use "tool" .Word}}]', control: other, words: [probe]}
  - rule: {check: duplicate-namespace}
    ask: '"tools":[{{use "namespace" "probes"}},{"type":"namespace","name":"{{.Word}}","description":"Probes.","tools":[{{use "tool" "other"}}]}]'
    control: others
    words: [probes]
  - rule: {check: reserved-namespace}
    ask: '"tools":[{{use "namespace" .Word}}]'
    control: probes
    into: deny
    words: [functions, collaboration, image_gen, computer, browser, web, multi_agent_v1]
  - rule: {check: hosted-conflict}
    ask: '"tools":[{{use "namespace" "image_gen"}}{{if .Word}},{"type":"{{.Word}}"}{{end}}]'
    words: [image_generation]
  - rule: {check: namespace-description}
    ask: '"tools":[{"type":"namespace","name":"probes","description":"{{.Text}}","tools":[{{use "tool" "probe"}}]}]'
    control: it=Probes.
    words: [empty]
  - {rule: {check: tool-count}, ask: '"tools":[{{many .N "tool"}}]', into: limit, size: 2, most: 520}
  - {rule: {check: empty-tools}, ask: '{{.Word}}', words: ['"tools":[]']}
  - {rule: {check: parallel-without-tools}, ask: '{{if not .Word}}{{use "tools" ""}},{{end}}"parallel_tool_calls":true', words: [alone]}
  - rule: {check: custom-unsupported}
    ask: '"tools":[{"type":"custom","name":"{{.Word}}","description":"A probe."}]'
    control: apply_patch
    into: allow
    words: [apply_patch, exec]
  - rule: {check: deferred-without-search}
    ask: '"tools":[{"type":"function","name":"probe","description":"A probe.","defer_loading":true,"parameters":{{use "schema" ""}}}{{if not .Word}},{{use "search" ""}}{{end}}]'
    words: [alone]
  - rule: {check: lite-request}
    ask: >-
      "input":[{"type":"additional_tools","role":"developer","tools":[{{use "namespace" "probes"}}]},{{use "user" ""}}],
      {{if ne .Word "no-context"}}"reasoning":{"context":"all_turns"},{{end}}"parallel_tool_calls":{{eq .Word "parallel-calls"}}
      {{if ne .Word "no-header"}},"HEADER":{"X-Openai-Internal-Codex-Responses-Lite":"true"}{{end}}
    into: deny
    words: [parallel-calls, no-context, no-header]
  - rule: {check: tool-field, field: search_content_types}
    ask: '"tools":[{"type":"{{or .Word "web_search"}}"{{if .Word}},"search_content_types":["text"]{{end}}}]'
    into: allow
    words: [web_search, web_search_preview]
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
      - 'named={"type":"function","name":"probe"}'
      - 'allowed={"type":"allowed_tools","mode":"auto","tools":[{"type":"function","name":"probe"}]}'
  - {rule: {check: choice-shape}, ask: '{{use "tools" ""}},"tool_choice":"{{.Word}}"', control: auto, into: allow, words: [any]}
  - {rule: {check: choice-without-tools}, ask: '{{with .Word}}"tool_choice":{{or $.Text (quote .)}}{{end}}', into: deny, words: *choices}
  - {rule: {check: choice-undeclared}, ask: '{{use "tools" ""}},"tool_choice":{"type":"function","name":"{{.Word}}"}', control: probe, words: [other]}
  - {rule: {check: choice-null}, ask: '{{use "tools" ""}}{{.Word}}', words: [',"tool_choice":"<null>"']}

  # History
  - &items
    rule: {check: call-unanswered}
    ask: '{{use "history" (fill (or .Text `{{use "turn" "abc123XYZ"}}`) .)}}'
    words: ['it={{use "call" "abc123XYZ"}},{{use "user" ""}}']
  - {<<: *items, rule: {check: call-unanswered, adjacent: true}, adds: true, words: ['it={{use "call" "abc123XYZ"}},{{use "user" ""}},{{use "result" "abc123XYZ"}}']}
  - {<<: *items, rule: {check: call-arguments}, words: ['it={{way "reasoning"}}{"type":"function_call","call_id":"abc123XYZ","name":"probe","arguments":"{"},{{use "result" "abc123XYZ"}}']}
  - {<<: *items, rule: {check: result-text}, words: ['it={{use "call" "abc123XYZ"}},{"type":"function_call_output","call_id":"abc123XYZ","output":[{"type":"input_text","text":"OK."}]}']}
  - {<<: *items, rule: {check: result-orphan}, words: ['it={{use "turn" "abc123XYZ"}},{{use "result" "def456UVW"}}']}
  - {<<: *items, rule: {check: result-without-id}, words: ['it={"type":"function_call_output","name":"probe","output":"OK."}']}
  - {<<: *items, rule: {check: duplicate-result}, words: ['it={{use "turn" "abc123XYZ"}},{{use "result" "abc123XYZ"}}']}
  - <<: *items
    rule: {check: duplicate-call-id}
    control: 'it={{use "turn" "abc123XYZ"}},{{use "turn" "def456UVW"}}'
    words: ['it={{use "turn" "abc123XYZ"}},{{use "turn" "abc123XYZ"}}']
  - <<: *items
    rule: {check: reasoning-replay, all-turns: true}
    adds: true
    words: ['it={{use "bare-call" "abc123XYZ"}},{{use "result" "abc123XYZ"}},{{use "message" "assistant"}},{{use "user" ""}}']
  - <<: *items
    rule: {check: item-id-prefix}
    into: deny
    paired: true
    words:
      - 'function_call={{way "reasoning"}}{"type":"function_call","id":"{{if .IsControl}}fc{{else}}probe{{end}}_1","call_id":"abc123XYZ","name":"probe","arguments":"{}"},{{use "result" "abc123XYZ"}}'
      - 'custom_tool_call={{way "reasoning"}}{"type":"custom_tool_call","id":"{{if .IsControl}}ctc{{else}}probe{{end}}_1","call_id":"abc123XYZ","name":"apply_patch","input":"x"},{"type":"custom_tool_call_output","call_id":"abc123XYZ","output":"OK."}'
      - 'message={"type":"message","id":"{{if .IsControl}}msg{{else}}probe{{end}}_1","role":"assistant","status":"completed","content":[{"type":"output_text","text":"OK.","annotations":[]}]},{{use "user" ""}}'
      - 'reasoning={"type":"reasoning",{{if not .IsControl}}"id":"probe_1","encrypted_content":"gAAAAA",{{end}}"summary":[]},{{use "message" "assistant"}},{{use "user" ""}}'
  - rule: {check: call-namespace}
    ask: '"tools":[{{use "namespace" "probes"}}],"input":[{{use "user" ""}},{{way "reasoning"}}{"type":"function_call","call_id":"abc123XYZ",{{if not .Word}}"namespace":"probes",{{end}}"name":"probe","arguments":"{}"},{{use "result" "abc123XYZ"}}]'
    words: [without]
  - &id {rule: {check: call-id}, ask: '{{use "history" (use "turn" (letters .N))}}', into: limit, size: 9, most: 300}
  - {<<: *id, into: minimum, most: 1}
  - rule: {check: call-id}
    ask: '{{use "history" (use "turn" (printf "%.9s" (print "a" .Word "aaaaaaaa")))}}'
    into: characters
    words: *characters
  # Each word is a role, and the one that follows it.
  - rule: {check: message-order}
    ask: '"input":[{{with .Word}}{{$roles := split .}}{{use "until" (index $roles 0)}},{{if ne (index $roles 1) "user"}}{{use "message" (index $roles 1)}},{{end}}{{end}}{{use "user" ""}}]'
    into: not-after
    words: [user user, developer developer, user developer, assistant developer, user system, assistant assistant]
  - {rule: {check: message-order}, ask: '"input":[{{use "until" .Word}}]', control: user, into: not-last, words: [assistant]}
