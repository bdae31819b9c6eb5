summary: Gemini's OpenAI-compatible endpoint
extends: base/compatible
styles: [chat]
envelope:
  body: '[{"error":{"code":{status},"message":{message},"status":"INVALID_ARGUMENT"}}]'
habits:
  # For the finish reason: https://github.com/googleapis/python-genai/issues/2868
  shapes: [no index, each call whole in one chunk, the finish reason stop]
  thought-signature: true
  source: https://github.com/noho/dayu-agent/issues/45
  date: 2026-04
rules:
  # The name rules were reported from the native API and from gateways.
  - check: name-length
    limit: 128
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: pypi.org/project/google-genai 3.12.0
    date: undated

  - check: name-pattern
    characters: a-zA-Z0-9_.:-
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: https://github.com/router-for-me/Cli-Proxy-API-Management-Center/issues/120
    date: 2026-03

  - check: name-start
    characters: a-zA-Z_
    message: "* GenerateContentRequest.tools[0].function_declarations[{item}].name: Invalid function name. Must start with a letter or an underscore. Must be alphameric (a-z, A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of 128."
    source: https://github.com/router-for-me/Cli-Proxy-API-Management-Center/issues/120
    date: 2026-03

  - check: duplicate-tool
    message: "Duplicate function declaration found: {name}"
    source: a third-party note on live probes of duplicate names
    date: undated

  - check: reasoning-replay
    api: chat
    field: tool_calls.0.extra_content.google.thought_signature
    source: https://github.com/earendil-works/pi/pull/7745
    date: 2026-08

  # It refuses every member that it does not know. No list of those that it knows is published, so these are the reported ones.
  - check: member-refused
    api: chat
    deny: [store, prompt_cache_key, verbosity, metadata, frequency_penalty, top_k]
    message: 'Invalid JSON payload received. Unknown name "{value}": Cannot find field.'
    source: https://github.com/liliMozi/openhanako/issues/394
    date: 2026-04
