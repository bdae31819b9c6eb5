# What a survey asks. internal/running/survey/questionnaire.go explains the keys.
header: {X-Api-Key: "{key}", Anthropic-Version: "2023-06-01"}
request: '{"model":{{model}},"messages":[{{use "user" ""}}]{{way "limit"}}}'
pieces:
  user: '{"role":"user","content":"Say OK."}'
  schema: '{"type":"object","properties":{}}'
  tool: '{"name":{{quote .}},"description":"A probe.","input_schema":{{use "schema" ""}}}'
  tools: '"tools":[{{use "tool" "probe"}}]'
  call: '{"role":"assistant","content":[{"type":"tool_use","id":{{quote .}},"name":"probe","input":{}}]}'
  block: '{"type":"tool_result","tool_use_id":{{quote .}},"content":"OK."}'
  turn: '{{use "call" .}},{"role":"user","content":[{{use "block" .}}]}'
  history: '{{use "tools" ""}},"messages":[{{use "user" ""}},{{.}}]'
  marked: '{"type":"text","text":"{{.}}","cache_control":{"type":"ephemeral"}}'
  thinking: '"max_tokens":1100,"thinking":{"type":"enabled","budget_tokens":{{.}}}'

forks:
  - {name: limit, ways: [{text: ',"max_tokens":16'}]}

trials:
  - {rule: {check: request-shape}, ask: '{{.Word}}', words: ['"toolcert_probe":1']}
  - {rule: {check: choice-shape}, ask: '{{use "tools" ""}},"tool_choice":{"type":"{{.Word}}"}', control: auto, words: [required]}
  - {rule: {check: name-length, in: tools}, ask: '"tools":[{{use "tool" (letters .N)}}]', into: limit, size: 5, most: 300}
  - {rule: {check: name-pattern, in: tools}, ask: '"tools":[{{use "tool" (print "a" .Word "a")}}]', into: characters, words: &characters ["0123456789", _, "-", ., ":", /, " ", "!#$%&()*+,;<>?@|~"]}
  - {rule: {check: name-start, in: tools}, ask: '"tools":[{{use "tool" (print .Word "aa")}}]', into: characters, words: *characters}
  - {rule: {check: duplicate-tool}, ask: '"tools":[{{use "tool" "probe"}},{{use "tool" .Word}}]', control: other, words: [probe]}
  - {rule: {check: tool-count}, ask: '"tools":[{{many .N "tool"}}]', into: limit, size: 2, most: 520}
  - &schema
    rule: {check: schema-root}
    ask: '"tools":[{"name":"probe","description":"A probe.","input_schema":{{or .Word (use "schema" "")}}}]'
    words: ['{"properties":{}}']
  - {<<: *schema, rule: {check: schema-keyword}, words: ['{"type":"object","oneOf":[{"required":["a"]}]}']}
  - {<<: *schema, rule: {check: schema-items}, words: ['{"type":"object","properties":{"a":{"type":"array"}}}']}
  - &reference
    <<: *schema
    rule: {check: schema-recursive}
    control: '{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object"}}}'
    words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}}}}}']
  - {<<: *reference, rule: {check: schema-ref-type}, words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a","type":"object"}},"$defs":{"a":{"type":"object"}}}']}
  - rule: {check: choice-unsupported}
    ask: '{{use "tools" ""}}{{with .Text}},"tool_choice":{{.}}{{end}}'
    into: deny
    words: &choices ['auto={"type":"auto"}', 'none={"type":"none"}', 'required={"type":"any"}', 'named={"type":"tool","name":"probe"}']
  - {rule: {check: choice-without-tools}, ask: '{{with .Text}}"tool_choice":{{.}}{{end}}', into: deny, words: *choices}
  - {rule: {check: choice-undeclared}, ask: '{{use "tools" ""}},"tool_choice":{"type":"tool","name":"{{.Word}}"}', control: probe, words: [other]}
  - {rule: {check: thinking-budget}, ask: '{{use "thinking" .Word}}', control: "1024", words: ["1100"]}
  - {rule: {check: choice-under-thinking}, ask: '{{use "tools" ""}},{{use "thinking" 1024}},"tool_choice":{"type":"{{.Word}}"}', control: auto, words: [any]}
  - {rule: {check: cache-marks}, ask: '"system":[{{if .Word}}{{many 5 "marked"}}{{else}}{{many 4 "marked"}}{{end}}]', words: [five]}
  - &items
    rule: {check: call-unanswered}
    ask: '{{use "history" (fill (or .Text `{{use "turn" "abc123XYZ"}}`) "")}}'
    words: ['it={{use "call" "abc123XYZ"}},{{use "user" ""}}']
  - {<<: *items, rule: {check: result-orphan}, words: ['it={{use "call" "abc123XYZ"}},{"role":"user","content":[{{use "block" "abc123XYZ"}},{{use "block" "def456UVW"}}]}']}
  - {<<: *items, rule: {check: duplicate-result}, words: ['it={{use "call" "abc123XYZ"}},{"role":"user","content":[{{use "block" "abc123XYZ"}},{{use "block" "abc123XYZ"}}]}']}
  - {<<: *items, rule: {check: duplicate-call-id}, words: ['it={{use "turn" "abc123XYZ"}},{{use "turn" "abc123XYZ"}}']}
  - {<<: *items, rule: {check: empty-content}, words: ['it={"role":"assistant","content":[{"type":"text","text":""}]},{{use "user" ""}}']}
  - {<<: *items, rule: {check: message-order}, into: not-last, words: ['assistant={"role":"assistant","content":"OK"}']}
  - <<: *items
    rule: {check: signature-invalid}
    words: ['it={"role":"assistant","content":[{"type":"thinking","thinking":"I say it.","signature":"cHJvYmU="},{"type":"text","text":"OK."}]},{{use "user" ""}}']
  - {rule: {check: call-id-pattern}, ask: '{{use "history" (use "turn" (printf "%.9s" (print "a" .Word "aaaaaaaa")))}}', into: characters, words: *characters}
  - &id {rule: {check: call-id}, ask: '{{use "history" (use "turn" (letters .N))}}', into: limit, size: 9, most: 300}
  - {<<: *id, into: minimum, most: 1}
