# What Google's Gemini API refuses. The profile strict has these rules. The profile gemini is for its OpenAI-compatible endpoint.
styles: [gemini]
rules:
  - check: request-shape
    api: gemini
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: tool-shape
    api: gemini
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: choice-shape
    api: gemini
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: name-length
    api: gemini
    in: tools
    limit: 128
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: name-pattern
    api: gemini
    in: tools
    characters: a-zA-Z0-9_.:-
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: https://github.com/microsoft/vscode-copilot-release/issues/7928
    date: 2025-04
  - check: name-start
    api: gemini
    in: tools
    characters: a-zA-Z_
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: https://github.com/microsoft/vscode-copilot-release/issues/7928
    date: 2025-04
  - check: duplicate-tool
    api: gemini
    message: "Duplicate function declaration found: {name}"
    source: https://github.com/rikkahub/rikkahub/issues/1311
    date: 2026-06
  - check: tool-count
    api: gemini
    limit: 512
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: schema-keyword
    api: gemini
    source: https://github.com/zed-industries/zed/issues/44875
    date: 2025-12
  - check: schema-items
    api: gemini
    source: https://github.com/cline/cline/issues/7926
    date: undated
  - check: choice-without-tools
    api: gemini
    message: "Function calling config is set without function_declarations."
    source: https://github.com/AstrBotDevs/AstrBot/issues/7407
    date: 2026-04
  # No wording is known. No model can obey such a choice.
  - check: choice-undeclared
    api: gemini
    source: google.golang.org/genai v1.85.0
    date: 2026-12
  - check: call-unanswered
    api: gemini
    message: "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn."
    source: https://github.com/microsoft/vscode/issues/299295
    date: 2026-03
  # It has the words of the rule above.
  - check: result-orphan
    api: gemini
    source: https://github.com/microsoft/vscode/issues/299295
    date: 2026-03
  # For a turn with calls: https://github.com/continuedev/continue/issues/11164
  - check: message-order
    api: gemini
    not-last: [assistant]
    message: "Requests ending with a model turn are not supported"
    source: https://github.com/decolua/9router/issues/3055
    date: 2026-08
  - check: empty-content
    api: gemini
    source: https://github.com/boldsoftware/sketch/issues/68
    date: 2025-05
  - check: signature-invalid
    api: gemini
    message: "Corrupted thought signature."
    source: https://github.com/charmbracelet/crush/issues/1698
    date: 2025-12
  - check: reasoning-replay
    api: gemini
    message: "Function call is missing a thought_signature in functionCall parts."
    source: https://github.com/nanbingxyz/5ire/issues/405
    date: 2026-02
