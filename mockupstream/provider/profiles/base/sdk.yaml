# What the official SDK requires of any request. Every profile has these rules.
styles: [chat, responses, responses-flat]
rules:
  - check: tool-type
    api: chat
    allow: [function, custom]
    param: "{path}"
    code: invalid_value
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: tool-type
    api: responses
    allow: [function, custom, namespace, tool_search, local_shell, file_search, web_search, web_search_2025_08_26, web_search_preview, web_search_preview_2025_03_11, computer, computer_use_preview, code_interpreter, image_generation, mcp, programmatic_tool_calling, shell, apply_patch]
    param: "{path}"
    code: invalid_value
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: tool-shape
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  # The list holds the hosted tools that a choice may name.
  - check: choice-shape
    api: chat
    allow: []
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: choice-shape
    api: responses
    allow: [file_search, web_search, web_search_2025_08_26, web_search_preview, web_search_preview_2025_03_11, computer, computer_use_preview, code_interpreter, image_generation, mcp, programmatic_tool_calling, shell, apply_patch, computer_use]
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: item-shape
    api: chat
    allow: [system, developer, user, assistant, tool, function]
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: call-shape
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: request-shape
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19

  - check: foreign-member
    param: "{path}"
    message: "Unknown parameter: '{path}'."
    code: unknown_parameter
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19
