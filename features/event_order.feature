@hardened @event-order @streamed @reach:other-clients @capability:shell
Feature: A stream follows the API's documentation
  Codex reads only the done events. Other clients read the rest.

  Background:
    Given the client declares:
      | as     | namespace  | name       | kind     |
      | read   | mcp__files | read_file  | function |
      | script | mcp__repl  | run_script | custom   |

  @id:text-and-calls
  Scenario: Reasoning, text, a function call and a custom call agree in every event
    Given the model reasons before it calls
    And the model speaks before it calls
    When the model calls read and script
    Then the client dispatches to read and script

  # https://github.com/decolua/9router/issues/2611
  @id:reasoning-then-call
  Scenario: A call comes straight after the reasoning
    Given the model reasons before it calls
    When the model calls read
    Then the client dispatches to read

  @id:not-held-back
  Scenario: The client gets the first text while the upstream is still writing
    Given the upstream pauses halfway
    When the model answers in text
    Then every rule holds
