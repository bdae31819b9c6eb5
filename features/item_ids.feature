@hardened @item-ids @reach:other-clients @capability:shell
Feature: An item's id begins as its type requires
  The client replays these ids, and OpenAI rejects a wrong prefix for good.

  @id:every-type
  Scenario: A reply has reasoning, text, a function call and a custom call
    Given the client declares:
      | as     | namespace  | name       | kind     |
      | read   | mcp__files | read_file  | function |
      | script |            | run_script | custom   |
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls read and script
    Then the client dispatches to read and script
