@hardened @split-name @style:chat @streamed @reach:occasional @capability:shell
Feature: A name that comes in pieces is used whole

  @id:two-pieces
  Scenario: The name is split over chunks, and begins like another tool's
    Given the client declares:
      | as     | namespace  | name            |
      | read   | mcp__files | read            |
      | remove | mcp__files | read_and_remove |
    And the upstream streams with the name split over chunks
    When the model calls remove
    Then the client dispatches to remove
