@codex @client-needs @reach:everyday @capability:shell
Feature: A reply has what the client needs
  That is one done event for each item, and a completed response with an id and
  usage that is whole or absent.

  Background:
    Given the client declares:
      | as   | namespace  | name       | schema                            |
      | list | mcp__files | list_roots | {"type":"object","properties":{}} |

  @id:call @capability:mcp
  Scenario: The model makes a call without arguments
    When the model calls list with:
      """
      {}
      """
    Then the client dispatches to list

  @id:text @capability:prompt
  Scenario: The model answers in text
    Given the client speaks the direct dialect
    When the model answers in text
    Then the client dispatches to nothing

  @id:no-usage @reach:occasional @capability:long-sessions
  Scenario: The provider reports no usage
    Given the upstream streams with no usage
    When the model calls list
    Then the client dispatches to list
