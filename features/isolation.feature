@core @isolation @reach:occasional @capability:mcp
Feature: A request's names are its own

  Background:
    Given the client declares:
      | as    | namespace  | name      |
      | files | mcp__files | read_file |
      | query | mcp__db    | run_query |

  @id:own-calls @reach:other-clients
  Scenario: Each of 24 requests in flight gets its own call back
    Given the request also has:
      """json
      {"user": "one-user-with-many-agents"}
      """
    When 24 requests are in flight, each declaring one of files and query, and the model calls its own tool
    Then every rule holds

  # Seen: two sessions through one proxy send these
  @id:foreign-calls
  Scenario: Each of 24 requests in flight gets a call that belongs to another
    Given a first request has revealed the aliases of files and query
    When 24 requests are in flight, each declaring one of files and query, and the model calls another's tool
    Then every rule holds

  # Seen: two sessions through one proxy send these
  @id:one-alias-two-tools
  Scenario: One joined name means different tools in different requests
    Given the client now declares:
      | as    | namespace        | name        |
      | short | mcp__team        | notes__list |
      | long  | mcp__team__notes | list        |
    When 24 requests are in flight, each declaring one of short and long, and the model calls its own tool
    Then every rule holds

  # Seen: two sessions through one proxy send these
  @codex @id:own-text @streamed @capability:prompt
  Scenario: Each of 8 streams that arrive piece by piece keeps its own text
    Given the upstream streams with cuts inside characters and escapes
    And the model speaks before it calls
    When 8 requests are in flight, each declaring one of files and query, and the model calls its own tool
    Then every rule holds

  @id:earlier-request
  Scenario: The model calls a tool that only an earlier request declared
    Given a first request has revealed the alias of query
    And the client now declares:
      | as    | namespace  | name      |
      | files | mcp__files | read_file |
    When the model calls the name "{alias of query}"
    Then every rule holds

  @id:earlier-long-name
  Scenario: The same with a long name, which no splitting could restore
    Given the client also declares:
      | as   | namespace                               | name                      |
      | long | mcp__codex_apps__codex_document_control | _execute_document_command |
    And a first request has revealed the alias of long
    And the client now declares:
      | as    | namespace  | name      |
      | files | mcp__files | read_file |
    When the model calls the name "{alias of long}"
    Then every rule holds

  @id:no-bookkeeping
  Scenario: The table of names stays inside the translator
    Given the history holds a call to files
    When the model calls query
    Then the client dispatches to query
