@codex @array-outputs @reach:everyday @capability:mcp
Feature: A result in parts keeps its text, and an image never becomes text

  @id:result
  Scenario Outline: A result <form>
    Given the client declares:
      | as   | namespace    | name            |
      | shot | mcp__browser | take_screenshot |
    And the history holds a call to shot
    And its result <form>
    When the model answers in text
    Then every rule holds

    Examples:
      | form           |
      | is in parts    |
      | holds an image |
