@codex @reasoning-replay @needs:reasoning-replay @reach:everyday @capability:reasoning
Feature: Reasoning goes back to a provider that asks for it

  # Seen: https://github.com/router-for-me/CLIProxyAPI/issues/2999
  @id:tool-turn
  Scenario: Two tool turns follow one another
    Given the client declares:
      | as    | namespace  | name      |
      | read  | mcp__files | read_file |
      | query | mcp__db    | run_query |
    When the model calls read and query
    Given the conversation goes on
    When the model calls read
    And the model answers in text
    Then every rule holds
