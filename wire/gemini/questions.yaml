# What a survey asks. internal/running/survey/questionnaire.go explains the keys.
header: {X-Goog-Api-Key: "{key}"}
request: '{"contents":[{{use "user" ""}}]{{way "limit"}}}'
pieces:
  user: '{"role":"user","parts":[{"text":"Say OK."}]}'
  schema: '{"type":"object","properties":{"a":{"type":"string"}}}'
  tool: '{"name":{{quote .}},"description":"A probe.","parameters":{{use "schema" ""}}}'
  declare: '"tools":[{"functionDeclarations":[{{.}}]}]'
  tools: '{{use "declare" (use "tool" "probe")}}'
  call: '{"role":"model","parts":[{"functionCall":{"name":"probe","args":{}}{{.}}}]}'
  result: '{"role":"user","parts":[{"functionResponse":{"name":"probe","response":{"output":"OK."}}}]}'
  turn: '{{use "call" (way "signature")}},{{use "result" ""}}'
  turn-with-id: >-
    {"role":"model","parts":[{"functionCall":{"id":{{quote .}},"name":"probe","args":{}}{{way "signature"}}}]},
    {"role":"user","parts":[{"functionResponse":{"id":{{quote .}},"name":"probe","response":{"output":"OK."}}}]}
  history: '{{use "tools" ""}},"contents":[{{use "user" ""}},{{.}}]'
  choice: '"toolConfig":{"functionCallingConfig":{ {{- . -}} }}'

forks:
  - {name: limit, ways: [{text: ',"generationConfig":{"maxOutputTokens":16}'}, {text: ''}]}
  - name: signature
    ask: '{{use "history" (use "turn" "")}}'
    ways:
      - text: ''
      - {text: ',"thoughtSignature":"skip_thought_signature_validator"', rule: {check: reasoning-replay}}

trials:
  - {rule: {check: request-shape}, ask: '{{.Word}}', words: ['"toolcertProbe":1']}
  - {rule: {check: choice-shape}, ask: '{{use "tools" ""}},{{use "choice" .Word}}', control: '"mode":"AUTO"', words: ['"mode":"REQUIRED"']}
  - {rule: {check: name-length, in: tools}, ask: '{{use "declare" (use "tool" (letters .N))}}', into: limit, size: 5, most: 300}
  - {rule: {check: name-pattern, in: tools}, ask: '{{use "declare" (use "tool" (print "a" .Word "a"))}}', into: characters, words: &characters ["0123456789", _, "-", ., ":", /, " ", "!#$%&()*+,;<>?@|~"]}
  - {rule: {check: name-start, in: tools}, ask: '{{use "declare" (use "tool" (print .Word "aa"))}}', into: characters, words: *characters}
  - {rule: {check: duplicate-tool}, ask: '{{use "declare" (print (use "tool" "probe") "," (use "tool" .Word))}}', control: other, words: [probe]}
  - {rule: {check: tool-count}, ask: '{{use "declare" (many .N "tool")}}', into: limit, size: 2, most: 520}
  - &schema
    rule: {check: schema-keyword}
    ask: '{{use "declare" (print `{"name":"probe","description":"A probe.","parameters":` (or .Word (use "schema" "")) `}`)}}'
    words: ['{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}']
  - {<<: *schema, rule: {check: schema-items}, words: ['{"type":"object","properties":{"a":{"type":"array"}}}']}
  - &reference
    rule: {check: schema-recursive}
    ask: '{{use "declare" (print `{"name":"probe","description":"A probe.","parametersJsonSchema":` .Word `}`)}}'
    control: '{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object"}}}'
    words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}}}}}']
  - {<<: *reference, rule: {check: schema-ref-type}, words: ['{"type":"object","properties":{"a":{"$ref":"#/$defs/a","type":"object"}},"$defs":{"a":{"type":"object"}}}']}
  - rule: {check: choice-unsupported}
    ask: '{{use "tools" ""}}{{with .Text}},{{use "choice" .}}{{end}}'
    into: deny
    words:
      - 'auto="mode":"AUTO"'
      - 'none="mode":"NONE"'
      - 'required="mode":"ANY"'
      - 'named="mode":"ANY","allowedFunctionNames":["probe"]'
      - 'allowed="mode":"VALIDATED","allowedFunctionNames":["probe"]'
  - {rule: {check: choice-without-tools}, ask: '{{if not .Word}}{{use "tools" ""}},{{end}}{{use "choice" `"mode":"AUTO"`}}', words: [alone]}
  - rule: {check: choice-undeclared}
    ask: '{{use "tools" ""}},{{use "choice" (print `"mode":"ANY","allowedFunctionNames":["` .Word `"]`)}}'
    control: probe
    words: [other]
  - &items
    rule: {check: call-unanswered}
    ask: '{{use "history" (fill (or .Text `{{use "turn" ""}}`) "")}}'
    words: ['it={{use "call" (way "signature")}},{{use "user" ""}}']
  - {<<: *items, rule: {check: result-orphan}, words: ['it={"role":"model","parts":[{"text":"OK."}]},{{use "result" ""}}']}
  - {<<: *items, rule: {check: empty-content}, words: ['it={"role":"model","parts":[{"text":""}]},{{use "user" ""}}']}
  - {<<: *items, rule: {check: message-order}, into: not-last, words: ['assistant={"role":"model","parts":[{"text":"OK"}]}']}
  - &id {rule: {check: call-id}, ask: '{{use "history" (use "turn-with-id" (letters .N))}}', into: limit, size: 9, most: 300}
  - {<<: *id, into: minimum, most: 1}
  - {rule: {check: call-id}, ask: '{{use "history" (use "turn-with-id" (printf "%.9s" (print "a" .Word "aaaaaaaa")))}}', into: characters, words: *characters}
  - {<<: *items, rule: {check: signature-invalid}, words: ['it={{use "call" `,"thoughtSignature":"cHJvYmU="`}},{{use "result" ""}}']}
