# Codex sends an effort whatever the model, so the translator must leave it out.
summary: Like strict, but for a model that does not reason, such as GPT-4o
extends: strict
styles: [chat, responses, responses-flat]
rules:
  - check: member-refused
    api: chat
    deny: [reasoning_effort]
    source: https://github.com/BerriAI/litellm/issues/40470
    date: 2026-09

  # That none is refused too: https://github.com/openai/codex/issues/36735
  - check: value-refused
    api: responses
    field: reasoning.effort
    deny: [none, minimal, low, medium, high, xhigh, max]
    message: "Unsupported parameter: 'reasoning.effort' is not supported with this model."
    param: reasoning.effort
    code: unsupported_parameter
    source: https://github.com/openai/codex/issues/837
    date: 2025-05
