@codex @results @reach:occasional @capability:shell
Feature: Results arrive whole, with their calls

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:long @reach:everyday @capability:mcp
  Scenario: A long result
    Given the history holds a call to shell
    And its result has 70000 bytes
    When the model answers in text
    Then every rule holds

  @id:white-space-and-scripts @reach:everyday @capability:mcp
  Scenario: A result with indentation, colour codes and text outside ASCII
    Given the history holds a call to shell
    And its result says:
      """
      "Output:\n\n\n    def f():\r\n\t\treturn \"Grüße  日本語 🙂\"\n\u001b[31mfailed\u001b[0m at 87.5% of %s, $1 $& ${HOME} {{name}} {0}"
      """
    When the model answers in text
    Then every rule holds

  # Seen: in the results of MCP tools
  @id:in-json @capability:mcp
  Scenario Outline: A result is <what> in JSON
    Given the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_query", "name": "exec_command", "arguments": "{\"text\":\"cat state.json\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_query", "output": "<output>"}
      """
    When the model answers in text
    Then every rule holds

    Examples:
      | what     | output                                             |
      | a list   | [{\\"file\\": \\"a.txt\\"}, {\\"file\\": \\"b.txt\\"}] |
      | a number | 73914                                              |

  @id:empty
  Scenario: A command that printed nothing
    Given the history holds a call to shell
    And its result is empty
    When the model answers in text
    Then every rule holds

  # Seen: whenever a model runs its tests a second time
  @id:same-command-again
  Scenario: The history has one command twice, with other results
    Given the history holds a call to shell
    And that call has the arguments:
      """
      {"text":"make test"}
      """
    And all that happens 2 times
    When the model answers in text
    Then every rule holds

  @id:one-id-in-two-turns
  Scenario: The provider used one call id in two turns
    Given the history holds a call to shell
    And the history holds a user message
    And the history holds a call to shell
    And that call has the id of the call before it
    When the model answers in text
    Then every rule holds

  @id:two-for-one-call
  Scenario: A call has a second result, as from notify() in code mode
    Given the history holds a call to shell
    And its result comes twice
    When the model answers in text
    Then every rule holds

  # https://github.com/farion1231/cc-switch/issues/7504
  @id:call-without-result @reach:other-clients
  Scenario: The user interrupted a call, so it has no result
    Given the history holds a call to shell
    And its result is missing
    When the model answers in text
    Then the provider takes the request

  @hardened @id:white-space-at-the-ends
  Scenario: A result begins with indentation, and ends with a line break
    Given the history holds a call to shell
    And its result says:
      """
      "    return 1\n"
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/farion1231/cc-switch/issues/4531
  @id:after-broken-arguments @needs:call-arguments
  Scenario: An earlier call has arguments that are not JSON, and its result says so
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
