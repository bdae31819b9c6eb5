summary: The OpenCode Go gateway, without the rules of the model behind it
extends: base/sdk
styles: [chat, responses, responses-flat]
envelope:
  prefix: "Error from provider (Console Go): Upstream request failed: [invalid_request_error] "
habits:
  shapes: [no finish reason]
  source: https://github.com/router-for-me/CLIProxyAPI/issues/4860
  date: 2026-08
rules:
  - check: duplicate-namespace
    api: responses
    message: "Duplicate namespace name '{namespace}' in {path}. Namespace names must be unique."
    source: https://github.com/BigPizzaV3/CodexPlusPlus/issues/2156
    date: 2026-09

  - check: duplicate-tool
    message: Tool names must be unique
    source: https://github.com/decolua/9router/pull/3332
    date: 2026-08

  - check: choice-unsupported
    api: responses
    deny: [named]
    source: https://github.com/BigStrongSun/ccswitchmulti/pull/95
    date: 2026-09

  - check: duplicate-result
    api: responses
    message: "Duplicate function_call_output for call_id '{value}'. Each function_call must have exactly one matching function_call_output"
    source: https://github.com/NousResearch/hermes-agent/issues/102629
    date: 2026-09
