summary: Azure OpenAI
extends: base/sdk
styles: [chat, responses, responses-flat]
rules:
  - check: name-length
    api: chat
    limit: 64
    param: "{path}"
    source: https://github.com/agno-agi/agno/pull/6653
    date: 2026-02

  - check: namespace-description
    api: responses
    message: "Invalid '{path}': empty string. Expected a string with minimum length 1, but got an empty string instead."
    param: "{path}"
    code: empty_string
    source: https://github.com/openai/codex/issues/37380
    date: 2026-08

  # For collaboration: https://github.com/openai/codex/issues/31875
  - check: reserved-namespace
    api: responses
    deny: [image_gen, collaboration]
    message: "Invalid Value: 'tools.namespace'. User-defined namespace '{namespace}' collides with an existing tool namespace."
    source: https://github.com/openai/codex/issues/32155
    date: 2026-07

  - check: call-id
    api: responses
    limit: 64
    message: "Invalid '{path}': string too long. Expected a string with maximum length {limit}, but got a string with length {count} instead."
    param: "{path}"
    code: string_above_max_length
    source: https://github.com/openai/codex/issues/14355
    date: 2026-03
