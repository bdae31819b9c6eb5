@hardened @latest-description @reach:other-clients @capability:tool-search
Feature: A tool that is declared again has its newest description

  @id:found-again
  Scenario: A later search words the tool differently
    Given a tool search finds:
      | as     | namespace   | name        | description        |
      | issues | mcp__github | list_issues | Lists open issues. |
    And a tool search finds:
      | as     | namespace   | name        | description                |
      | issues | mcp__github | list_issues | Lists issues in any state. |
    When the model calls issues
    Then the client dispatches to issues
