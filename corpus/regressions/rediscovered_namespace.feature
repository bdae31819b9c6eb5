@core @duplicate-namespace @reach:occasional @capability:tool-search
Feature: A second search in one namespace ended the conversation for good
  Codex keeps the output of every search. A proxy forwarded them all to a gateway that takes each
  namespace once, and every later request was rejected. One tool had also changed its description.

  # Seen: in the public report that the description tells of
  @id:incident-rediscovered-namespace
  Scenario: Three searches find six tools of one namespace and one of another
    Given a tool search finds:
      | as     | namespace   | name    | description       |
      | recall | mcp__memory | recall  | Finds a memory.   |
      |        | mcp__memory | retain  | Stores a memory.  |
      |        | mcp__memory | reflect | Sums memories up. |
    And the history holds a call to recall
    And a tool search finds:
      | namespace | name   |
      | mcp__web  | search |
    And a tool search finds:
      | as     | namespace   | name       | description                             |
      | recall | mcp__memory | recall     | Finds a memory. From the memory plugin. |
      |        | mcp__memory | list_banks | Lists the banks.                        |
      |        | mcp__memory | read_bank  | Reads a bank.                           |
      | forget | mcp__memory | forget     | Removes a memory.                       |
    When the model calls forget
    Then the upstream is offered every tool
    And the upstream sees that earlier call as recall
    And the client dispatches to forget
