@codex @imported
Feature: A logged turn with read
  Imported from a log that shows no broken rule. Its texts are replaced.

  @id:a-logged-turn-with-read-0bb42ab99fa5
  Scenario: A logged turn with read
    Given the client declares:
      | as   | namespace  | name | schema                                                    |
      | read | mcp__files | read | {"type":"object","properties":{"path":{"type":"string"}}} |
    When the model calls read
    Then the client dispatches to read
