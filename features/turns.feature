@codex @turns @style:anthropic @style:gemini @reach:occasional @capability:shell
Feature: A history becomes turns that the provider takes
  Results come straight after their calls, nothing is empty, and the user has the last word.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:results-before-text @capability:parallel-calls
  Scenario: A message stands between two calls and their results
    Given the history holds parallel calls to shell and shell
    And a message stands before their results
    When the model answers in text
    Then every rule holds

  @id:results-out-of-order @reach:other-clients @capability:parallel-calls
  Scenario: The second of two calls to one tool finished first
    Given the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_slow", "name": "exec_command", "arguments": "{\"text\":\"make test\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_quick", "name": "exec_command", "arguments": "{\"text\":\"git status\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_quick", "output": "Nothing to commit, and the working tree is clean."}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_slow", "output": "Three of the forty tests have failed in this run."}
      """
    When the model answers in text
    Then every rule holds

  # Seen: in the results of the real Codex's tools for sub-agents
  @id:result-in-json
  Scenario: A result is a JSON object
    Given the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_query", "name": "exec_command", "arguments": "{\"text\":\"cat state.json\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_query", "output": "{\"state\": \"caf\\u00e9 is open\", \"tables\": [1, 2.50], \"busy\": false}"}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/duolahypercho/codex-router/issues/796
  @id:arguments-that-are-no-object
  Scenario: An earlier model wrote arguments that are not JSON
    Given the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_broken", "name": "exec_command", "arguments": "{\"text\": \"ls"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_broken", "output": "The arguments could not be parsed."}
      """
    When the model answers in text
    Then the provider takes the request

  @id:empty-text @capability:prompt
  Scenario: An earlier model answered with an empty message
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ""}]}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/maximhq/bifrost/pull/3188
  @id:no-parts @capability:prompt
  Scenario: An earlier model answered with a message that has no parts
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "content": []}
      """
    When the model answers in text
    Then every rule holds

  @id:blank-text @style:anthropic @capability:prompt
  Scenario: An earlier model answered with nothing but line breaks
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "\n\n"}]}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/decolua/9router/issues/3055
  @id:ends-with-the-model @capability:errors
  Scenario: A reply broke off behind its text, and the client asks again
    Given the request ends with an assistant message
    When the model answers in text
    Then every rule holds

  @id:many-turns @needs:cache-marks @capability:long-sessions
  Scenario: There are more turns than may be marked for the cache
    Given the history holds a user message
    And the history holds a call to shell
    And all that happens 6 times
    When the model answers in text
    Then every rule holds
