summary: xAI
extends: base/compatible
styles: [chat, responses-flat]
envelope:
  body: '{"code":"invalid-argument","error":{message}}'
  by-status:
    422: '{"error":{message}}'
rules:
  # It refuses namespaces. For x_search: https://github.com/twentyhq/twenty/issues/21037
  - check: tool-type
    api: responses
    allow: [x_search, function, custom, tool_search, local_shell, file_search, web_search, web_search_2025_08_26, web_search_preview, web_search_preview_2025_03_11, computer, computer_use_preview, code_interpreter, image_generation, mcp, programmatic_tool_calling, shell, apply_patch]
    status: 422
    message: "Failed to deserialize the JSON body into the target type: unknown variant `{value}`"
    source: https://github.com/kittors/CliRelay/issues/696
    date: 2026-07

  - check: tool-count
    limit: 350
    message: "Maximum tools limit reached. {count} tools have been provided but the maximum is {limit}."
    source: https://github.com/farion1231/cc-switch/issues/6795
    date: 2026-08

  - check: choice-without-tools
    message: "Invalid request content: A tool_choice was set on the request but no tools were specified."
    source: https://github.com/jlcodes99/cockpit-tools/issues/1727
    date: 2026-07

  - check: duplicate-tool
    message: "Duplicate function definition provided: {name}"
    source: a third-party note on live probes of duplicate names
    date: undated

  - &schema-root
    check: schema-root
    api: chat
    unions: true
    message: "{name}: tool parameter root must be an object type (root schema is an anyOf/oneOf union with a non-object branch)"
    source: https://github.com/lidge-jun/opencodex/issues/1105
    date: 2026-08
  - {<<: *schema-root, api: responses}

  # For agent_message: its issue 5207. For custom calls: https://github.com/Wei-Shaw/sub2api/pull/4830
  - check: item-type
    api: responses
    deny: [additional_tools, agent_message, custom_tool_call, custom_tool_call_output]
    status: 422
    message: "Failed to deserialize the JSON body into the target type: data did not match any variant of untagged enum ModelInput"
    source: https://github.com/router-for-me/CLIProxyAPI/issues/4434
    date: undated
