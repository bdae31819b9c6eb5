@codex @code-mode @reach:occasional @capability:code-mode
Feature: Scripts run, and all that they put out is kept
  The default model reaches every tool through one custom tool, exec, whose input is JavaScript.

  Background:
    Given the client speaks the code-mode dialect

  @id:script @reach:everyday
  Scenario: A script calls a tool with a long name
    When the model runs a script that calls an MCP tool
    Then the client dispatches to "exec"
    Given the conversation goes on
    When the model runs a script that calls an MCP tool
    Then the upstream sees that earlier call as "exec"
    And the client dispatches to "exec"

  @id:repeated-outputs
  Scenario: One script has three outputs
    When the model runs a script that notifies twice
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:late-output
  Scenario: An output comes after that of another script
    Given the client declares:
      | as   | name | kind   |
      | exec | exec | custom |
    And the history holds a call to exec
    And its result comes again later
    And the history holds a call to exec
    When the model answers in text
    Then every rule holds

  @id:nested-tool-called-directly
  Scenario: The model calls a nested tool as if it were offered
    Given the client declares:
      | name | kind   |
      | exec | custom |
    When the model calls the name "mcp__files__read_file"
    Then every rule holds
