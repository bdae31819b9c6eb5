@hardened @secrets @reach:occasional @capability:prompt
Feature: Keys and content stay private

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the history holds a call to read

  @id:client-key
  Scenario: The client's key does not go upstream
    When the model calls read
    Then every rule holds

  @id:quiet-output
  Scenario: The translator prints no prompt, argument or key
    Given the translator's output is watched
    When the model calls read
    Then every rule holds
