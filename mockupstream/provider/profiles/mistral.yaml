summary: Mistral
extends: base/sdk
styles: [chat]
envelope:
  body: '{"object":"error","message":{message},"type":{type},"param":{param},"code":{code}}'
habits:
  call-id-length: 9
  source: https://github.com/editor-code-assistant/eca/issues/233
  date: 2025-12
rules:
  - check: name-length
    limit: 64
    message: "Function name was {name} but must be a-z, A-Z, 0-9, or contain underscores and dashes, with a maximum length of 64."
    source: https://github.com/Kochava-Studios/witsy/pull/164
    date: 2025-04

  - check: name-pattern
    characters: a-zA-Z0-9_-
    message: "Function name was {name} but must be a-z, A-Z, 0-9, or contain underscores and dashes, with a maximum length of 64."
    source: https://github.com/Kochava-Studios/witsy/pull/164
    date: 2025-04

  - check: call-id
    minimum: 9
    limit: 9
    characters: a-zA-Z0-9
    message: "Tool call id was {value} but must be a-z, A-Z, 0-9, with a length of 9."
    type: invalid_function_call
    code: "3280"
    source: https://github.com/editor-code-assistant/eca/issues/233
    date: 2025-12
