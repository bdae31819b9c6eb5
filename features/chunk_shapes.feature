@codex @chunk-shapes @reach:occasional @capability:shell
Feature: Each call arrives once and whole, however the provider chunks it

  Background:
    Given the client declares:
      | as    | namespace  | name      |
      | read  | mcp__files | read_file |
      | query | mcp__db    | run_query |

  @id:chat @style:chat @streamed
  Scenario Outline: Two calls come with <shape>
    Given the upstream streams with <shape>
    When the model calls read and query
    Then the client dispatches to read and query

    Examples:
      | shape                               |
      | empty ids and names in later chunks |
      | the id and name in every chunk      |
      | no index                            |
      | each call whole in one chunk        |
      | a first chunk without choices       |

  @id:ending @style:chat
  Scenario Outline: A call ends with <shape>
    Given the upstream streams with <shape>
    When the model calls read
    Then the client dispatches to read

    Examples:
      | shape                  |
      | the finish reason stop |
      | no finish reason       |

  @id:no-call-id @style:chat @style:gemini
  Scenario: Two calls have no ids, and are replayed under minted ones
    Given the upstream streams with no call id
    When the model calls read and query
    Then the client dispatches to read and query
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:interleaved @streamed @capability:parallel-calls
  Scenario: The arguments of two calls are interleaved
    Given the upstream streams with interleaved calls
    When the model calls read and query
    Then the client dispatches to read and query

  @id:text-first
  Scenario: Text comes before the call
    Given the model speaks before it calls
    When the model calls read
    Then the client dispatches to read

  @id:reasoning-first @capability:reasoning
  Scenario: Reasoning comes before the call
    Given the model reasons before it calls
    When the model calls read
    Then the client dispatches to read
