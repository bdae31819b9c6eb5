@codex @websocket @reach:everyday @capability:websocket
Feature: Codex works over WebSocket, or is told at once that there is none
  A user who only sets openai_base_url gets this transport. Codex first sends a prewarm, and after that only what is new.

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  @id:upgrade
  Scenario: The upgrade is taken, or declined in a way that leads to a POST
    Given the client tries WebSocket
    And the client speaks the direct dialect
    When the model answers in text
    Then every rule holds

  @id:prewarm
  Scenario: The base prompt is sent only in the prewarm
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    When the model answers in text
    Then every rule holds

  @id:incremental-results
  Scenario: Each frame holds only the result of the last call
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    When the model calls read
    Given the conversation goes on
    When the model calls read
    And the model answers in text
    Then the upstream sees that earlier call as read

  @id:lite-tools-stay
  Scenario: Only the first lite frame declares the tools
    Given the client talks over WebSocket
    And the client speaks the lite dialect
    When the model calls read
    Given the conversation goes on
    When the model calls read
    Then the client dispatches to read

  @id:found-tools-stay
  Scenario: Only one frame holds what a search found
    Given the client talks over WebSocket
    And the client speaks the search dialect
    And the client now declares:
      | as     | kind        |
      | search | tool_search |
    When the model calls search
    Given the conversation goes on
    And a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
    When the model calls retain
    And the model calls retain
    Then the client dispatches to retain

  @id:tools-added @reach:occasional
  Scenario: A later frame adds a tool
    Given the client talks over WebSocket
    And the client speaks the lite dialect
    When the model answers in text
    Given the conversation goes on
    And an additional_tools item declares:
      | as    | namespace | name      |
      | issue | mcp__bugs | get_issue |
    When the model calls issue
    Then the client dispatches to issue

  @id:full-frame
  Scenario: After a compaction, a full frame replaces the socket's history
    Given the client talks over WebSocket
    And the client speaks the lite dialect
    When the model calls read
    Given the conversation goes on
    When the model answers in text
    Given the client asks for a local compaction
    When the model answers in text
    And the model answers in text
    Then every rule holds

  @id:unknown-id @reach:occasional
  Scenario: A frame names a response that the translator does not know
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    When the model calls read
    Given the conversation goes on
    And the client names a response that nobody knows
    When the model answers in text
    Then the upstream sees that earlier call as read

  @id:upstream-forgets @reach:occasional
  Scenario: The upstream loses its socket, and what it kept
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    And the upstream forgets each response
    When the model calls read
    Given the conversation goes on
    When the model answers in text
    Then the upstream sees that earlier call as read

  @id:upstream-error
  Scenario Outline: The upstream <fails>
    Given the client talks over WebSocket
    When the upstream <fails>
    Then the client sees an error

    Examples:
      | status | fails                |
      | 400    | rejects the request  |
      | 429    | reports a rate limit |

    @hardened @reach:occasional
    Examples:
      | status | fails                   |
      | 503    | reports a passing error |

  @id:cut-stream @reach:occasional
  Scenario: The upstream's stream is cut, and Codex asks again
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    When the model calls read
    Given the conversation goes on
    When the upstream drops the connection inside its text
    And the model answers in text
    Then the upstream sees that earlier call as read

  @id:large-frame @reach:occasional
  Scenario: A frame of 2 MB is taken, or the socket is closed
    Given the client talks over WebSocket
    And the client speaks the direct dialect
    And the history holds a user message
    And that message has 2000000 bytes in each part
    When the model answers in text
    Then every rule holds

  @id:interrupt @reach:occasional
  Scenario: The user types during a reply
    Given the client talks over WebSocket
    And the client speaks the code-mode dialect
    And the client now declares:
      | name | kind   |
      | exec | custom |
    And the user interrupts the reply
    When the model answers in text
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:effort-changed @reach:occasional
  Scenario: The reasoning effort travels as an item
    Given the client talks over WebSocket
    And the client speaks the lite dialect
    When the model answers in text
    Given the conversation goes on
    And the user changes the reasoning effort
    When the model answers in text
    Then every rule holds
