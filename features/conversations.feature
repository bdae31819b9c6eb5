@codex @conversations @reach:other-clients @capability:mcp
Feature: A conversation survives the translator's own output
  Many faults show only on the second turn, and then wedge the conversation for good.

  Background:
    Given the client declares:
      | as     | namespace  | name       | kind     |
      | read   | mcp__files | read_file  | function |
      | script | mcp__repl  | run_script | custom   |

  @id:four-turns
  Scenario: A long tool, a custom tool and a short one are called in turn
    Given the client also declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls sheets
    Given the conversation goes on
    When the model calls script
    Then the upstream sees that earlier call as sheets
    When the model calls read
    Then the upstream sees that earlier call as script
    When the model answers in text
    Then the upstream sees that earlier call as read

  @id:text-and-calls
  Scenario: The model speaks, then makes two calls
    Given the model speaks before it calls
    When the model calls read and script
    Then the client dispatches to read and script
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:messages
  Scenario: The history holds messages of every role
    Given the history holds a developer message
    And the history holds a user message
    And the history holds an assistant message
    And the history holds a call to read
    And the history holds an assistant message
    When the model answers in text
    Then every rule holds

  @id:failed-call-replayed
  Scenario: The history holds a flat call that the client could not run
    Given the history holds a call to "mcp__files__read_file"
    When the model calls read
    Then the upstream sees that earlier call as read or unresolved
    And the client dispatches to read

  @id:shell-twice @reach:everyday @capability:shell
  Scenario: The model speaks and runs a command, twice
    Given the client now declares:
      | as    | name         |
      | shell | exec_command |
    And the model speaks before it calls
    When the model calls shell
    Given the conversation goes on
    When the model calls shell
    Then the upstream sees that earlier call as shell
    And the client dispatches to shell

  # Seen: https://github.com/caidaoli/ccLoad/issues/131
  @hardened @id:same-start @reach:occasional @capability:long-sessions
  Scenario: A second request starts as the first did, so the provider's cache holds
    Given the client speaks the common dialect
    And the client also declares 20 ordinary tools
    When the model calls read
    Given the conversation goes on
    When the model answers in text
    Then the upstream request starts as in the first turn
