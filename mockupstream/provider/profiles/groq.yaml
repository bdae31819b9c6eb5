summary: Groq
extends: base/sdk
styles: [chat, responses-flat]
envelope:
  body: '{"error":{"message":{message},"type":{type}}}'
rules:
  - check: tool-count
    limit: 128
    message: "'tools' : maximum number of items is {limit}"
    source: https://github.com/duolahypercho/codex-router/issues/449
    date: 2026-08

  - check: choice-null
    api: chat
    message: "Only allowed string values for 'tool_choice' are none, auto, and required"
    source: https://github.com/brianpetro/obsidian-smart-connections/issues/942
    date: 2024-12
