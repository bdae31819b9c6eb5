@round-trip
Feature: One scenario for each level

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  @core @id:core
  Scenario: A call returns
    When the model calls read
    Then the client dispatches to read

  @codex @streamed @id:codex
  Scenario: A second call returns
    When the model calls read
    Then the client dispatches to read
    When the model calls read
    Then the client dispatches to read

  @hardened @streamed @id:hardened
  Scenario: The reference cannot pass this
    When the model calls read
    Then the client dispatches to nothing
