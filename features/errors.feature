@codex @errors
Feature: An error of the provider reaches the client
  The client must see the status and message, or response.failed, and never an empty 200.

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  @id:before-the-stream
  Scenario: The provider answers HTTP 400
    When the upstream rejects the request
    Then the client sees an error

  @id:inside-the-stream
  Scenario: The provider sends an error after the stream has begun
    When the upstream sends an error inside a call to read
    Then the client sees an error
    And the client dispatches to nothing
