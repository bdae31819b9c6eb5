@codex @resume @reach:occasional @capability:resume
Feature: A session is resumed from what the client holds
  No response id outlives its socket, so all that the translator gave the client must work without its memory.

  Background:
    Given the client speaks the lite dialect
    And the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  @id:after-a-restart
  Scenario: The translator has restarted since the model reasoned and called
    Given the model reasons before it calls
    When the model calls read
    Given the conversation goes on
    When the model answers in text
    Given the translator restarts
    And the user resumes the session
    When the model calls read
    Then the upstream sees that earlier call as read
    And the client dispatches to read

  @id:summary-after-a-restart
  Scenario: The translator has restarted since a remote compaction
    When the model answers in text
    Given the conversation goes on
    And the client asks for a remote compaction
    When the model answers in text
    Given the translator restarts
    And the user resumes the session
    When the model answers in text
    Then every rule holds

  @id:on-another-model
  Scenario: A lite session goes on with a model that is not, so its tools stand in both places
    When the model calls read
    Given the conversation goes on
    When the model answers in text
    Given the user resumes the session
    And the client speaks the direct dialect
    When the model calls read
    Then the upstream sees that earlier call as read
    And the client dispatches to read

  @id:same-model @reach:everyday
  Scenario: A session goes on in a new process
    Given the client speaks the direct dialect
    And the client now declares:
      | as    | name         |
      | shell | exec_command |
    When the model calls shell
    Given the conversation goes on
    When the model answers in text
    Given the user resumes the session
    When the model calls shell
    Then the upstream sees that earlier call as shell
    And the client dispatches to shell
