@codex @orphan-outputs @reach:occasional @capability:long-sessions
Feature: A result without a call is accepted, and its text is not lost

  @id:result
  Scenario Outline: The history holds a result without <part>
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the history holds a call to read
    And the history holds a result without <part>
    When the model calls read
    Then the client dispatches to read

    Examples:
      | part      |
      | a call id |

    @reach:other-clients
    Examples:
      | part      |
      | its call  |
