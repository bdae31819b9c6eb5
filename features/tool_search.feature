@codex @tool-search @reach:everyday @capability:tool-search
Feature: The model can search for tools, and call what it finds

  Background:
    Given the client declares:
      | as     | name         | kind        |
      | shell  | exec_command | function    |
      | search |              | tool_search |

  @id:call
  Scenario: A search returns as a tool_search_call with object arguments
    When the model calls search
    Then the upstream is offered search
    And the client dispatches to search

  @id:found-tool-is-callable
  Scenario: The model searches twice, then calls what it found
    When the model calls search
    Given the conversation goes on
    And a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    When the model calls search
    Given a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the upstream is offered every tool
    And the client dispatches to retain
    When the model answers in text
    Then the upstream sees that earlier call as retain

  @id:nothing-found @reach:occasional
  Scenario: A search finds nothing
    When the model calls search
    Given the conversation goes on
    And a tool search finds nothing
    When the model calls shell
    Then the client dispatches to shell

  @id:deferred-tool-is-found @reach:other-clients
  Scenario: A tool is declared with defer_loading, and then found
    Given the client also declares:
      | as     | namespace   | name   | members                |
      | recall | mcp__memory | recall | {"defer_loading":true} |
    And a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    When the model calls recall
    Then the client dispatches to recall
