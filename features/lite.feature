@codex @lite @reach:occasional @capability:code-mode
Feature: Lite requests declare their tools in input items

  @id:no-tools-member @reach:everyday
  Scenario: The only tools are in an item with a role and no content
    Given an additional_tools item declares:
      | as    | namespace  | name         |
      | shell | functions  | exec_command |
      | read  | mcp__files | read_file    |
    When the model calls shell
    Then the upstream is offered every tool
    And the client dispatches to shell

  # Seen: in websocket/tools-added, which the real Codex plays
  @id:second-item
  Scenario: A resumed session adds tools in a second item
    Given an additional_tools item declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the history holds a user message
    And the history holds a call to read
    And the history holds a developer message
    And an additional_tools item declares:
      | as    | namespace  | name       |
      | write | mcp__files | write_file |
      | query | mcp__db    | run_query  |
    When the model calls write
    Then the upstream is offered every tool
    And the client dispatches to write

  @id:replayed-in-functions
  Scenario: A built-in function is replayed with its namespace, functions
    Given an additional_tools item declares:
      | as    | namespace | name         |
      | shell | functions | exec_command |
    And the history holds a call to shell
    When the model answers in text
    Then the upstream sees that earlier call as shell
