@codex @parallel-calls @reach:other-clients @capability:parallel-calls
Feature: Parallel calls keep their results

  Background:
    Given the client declares:
      | as     | namespace  | name       | kind     |
      | read   | mcp__files | read_file  | function |
      | query  | mcp__db    | run_query  | function |
      | script | mcp__repl  | run_script | custom   |

  @id:returned
  Scenario: The model makes three calls at once, two of them to one tool
    When the model calls read, query and read
    Then the client dispatches to read, query and read

  @id:replayed
  Scenario: The history is call, call, call, output, output, output
    Given the history holds parallel calls to read, script and query
    When the model answers in text
    Then the upstream sees that earlier call as query

  # A hook can put one there.
  # Seen: https://github.com/fish2lab/DSCodex/issues/9
  @id:message-before-results @reach:occasional
  Scenario: A message stands between the calls and their results
    Given the client now declares:
      | as    | namespace  | name      |
      | read  | mcp__files | read_file |
      | query | mcp__db    | run_query |
    And the history holds parallel calls to read and query
    And a message stands before their results
    When the model answers in text
    Then the upstream sees that earlier call as query

  @id:round-trip @reach:everyday
  Scenario: Three calls of Codex's own tools, two of them to one, are made at once and replayed
    Given the client now declares:
      | as    | name         |
      | shell | exec_command |
      | plan  | update_plan  |
    When the model calls shell, shell and plan
    Then the client dispatches to shell, shell and plan
    Given the conversation goes on
    When the model answers in text
    Then the upstream sees that earlier call as plan

  @id:a-dozen @reach:occasional
  Scenario: The model makes twelve calls at once, so that an index has two digits
    Given the client now declares:
      | as | name         |
      | sh | exec_command |
    When the model calls sh, sh, sh, sh, sh, sh, sh, sh, sh, sh, sh and sh
    Then the client dispatches to sh, sh, sh, sh, sh, sh, sh, sh, sh, sh, sh and sh
    Given the conversation goes on
    When the model answers in text
    Then every rule holds
