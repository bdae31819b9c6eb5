@codex @options @reach:other-clients @capability:prompt
Feature: Options and headers that change the answer arrive

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:all-of-codex @reach:occasional
  Scenario: Every option that Codex sends
    Given the client speaks the common dialect
    And the request also has:
      """json
      {"parallel_tool_calls": true, "reasoning": {"effort": "high", "summary": "auto"}, "text": {"verbosity": "low"}, "service_tier": "priority"}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/decolua/9router/pull/2518 and https://github.com/diegosouzapw/OmniRoute/issues/11707
  @id:lite @reach:everyday @capability:code-mode
  Scenario: A lite request, with its header and without parallel calls
    Given the client speaks the lite dialect
    When the model answers in text
    Then every rule holds

  @id:output-schema @reach:everyday @capability:structured-output
  Scenario: The answer must fit a schema, as with codex exec --output-schema
    Given the request also has:
      """json
      {"text": {"verbosity": "low", "format": {"type": "json_schema", "name": "codex_output_schema", "strict": true, "schema": {
        "type": "object", "properties": {"verdict": {"type": "string", "enum": ["pass", "fail"]}},
        "required": ["verdict"], "additionalProperties": false}}}}
      """
    When the model says:
      """
      {"verdict": "pass"}
      """
    Then every rule holds

  @hardened @id:output-schema-without-tools @capability:structured-output
  Scenario: The answer must fit a schema, and there is no tool to call
    Given the request also has:
      """json
      {"tools": [], "text": {"format": {"type": "json_schema", "name": "title", "strict": true, "schema": {
        "type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"], "additionalProperties": false}}}}
      """
    When the model says:
      """
      {"title": "Rename the parser"}
      """
    Then every rule holds

  # Seen: in the tools and options that the real Codex adds to each request with --codex
  @hardened @id:tuning @reach:occasional
  Scenario: Options that tune the answer or its cost
    Given the client speaks the common dialect
    And the request also has:
      """json
      {"parallel_tool_calls": false, "reasoning": {"effort": "low", "summary": "auto"}, "text": {"verbosity": "low"}, "service_tier": "priority"}
      """
    When the model answers in text
    Then every rule holds

  @hardened @id:sampling
  Scenario: Sampling and a limit on output, as other clients send them
    Given the request also has:
      """json
      {"temperature": 0, "top_p": 0.5, "max_output_tokens": 900}
      """
    When the model answers in text
    Then every rule holds

  @hardened @id:json-mode @capability:structured-output
  Scenario: The answer must be JSON, of any shape
    Given the request also has:
      """json
      {"text": {"format": {"type": "json_object"}}}
      """
    When the model says:
      """
      {"verdict": "pass"}
      """
    Then every rule holds

  @hardened @id:highest-effort
  Scenario: An effort that few providers have arrives, is lowered by a step, or is refused
    Given the request also has:
      """json
      {"reasoning": {"effort": "xhigh"}}
      """
    When the model answers in text
    Then the request may be refused

  @hardened @id:strict-function
  Scenario: A strict function stays strict
    Given the client also declares:
      | as    | name       | members         |
      | write | write_file | {"strict":true} |
    When the model calls write
    Then every rule holds

  @hardened @id:default-effort @reach:occasional @capability:reasoning
  Scenario: The model has a reasoning effort by default
    Given the client speaks the search dialect
    When the model answers in text
    Then every rule holds

  @hardened @id:effort @reach:occasional
  Scenario: The user has set a reasoning effort, and changes it
    Given the client speaks the lite dialect
    When the model answers in text
    Given the conversation goes on
    And the user changes the reasoning effort
    When the model answers in text
    Then every rule holds

  # https://github.com/diegosouzapw/OmniRoute/issues/3708
  @hardened @id:plainest @streamed
  Scenario: The input is a string, and the request does not say whether to stream or to store
    Given the request also has:
      """json
      {"input": "Which files are in the folder?", "stream": null, "store": null, "tools": null}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/caozhiyuan/copilot-api/issues/308, from a Codex that takes its provider for OpenAI
  @hardened @id:only-for-openai @needs:member-refused @reach:occasional
  Scenario: A request has members that only OpenAI knows
    Given the request also has:
      """json
      {"access_programs": {}, "client_metadata": {"x-codex-installation-id": "0"}}
      """
    And the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Read the notes first."}],
       "internal_chat_message_metadata_passthrough": {"turn_id": "1"}}
      """
    When the model answers in text
    Then the provider takes the request

  # https://github.com/router-for-me/CLIProxyAPI/pull/1523
  @hardened @id:of-other-clients
  Scenario: A request has labels and options that Codex never sends
    Given the request also has:
      """json
      {"user": "someone", "metadata": {"job": "7"}, "truncation": "disabled"}
      """
    When the model answers in text
    Then the provider takes the request

  # https://github.com/diegosouzapw/OmniRoute/issues/3317
  @hardened @id:of-openais-api @needs:member-refused @style:responses @style:responses-flat
  Scenario: A request has options that only OpenAI's own API takes
    Given the request also has:
      """json
      {"safety_identifier": "someone", "prompt_cache_retention": "24h"}
      """
    When the model answers in text
    Then the provider takes the request
