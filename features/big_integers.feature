@hardened @big-integers @reach:occasional @capability:mcp
Feature: An integer keeps every digit
  Chat, ticket and payment systems have ids above 2^53, which a 64-bit float rounds to a neighbour's.

  @id:replayed-arguments
  Scenario: A replayed call keeps a 19-digit id
    Given the client declares:
      | as     | namespace | name           |
      | delete | mcp__chat | delete_message |
    And the history holds a call to delete
    And that call has the arguments:
      """json
      {"message_id":1234567890123456789}
      """
    When the model answers in text
    Then the upstream sees that earlier call as delete

  @id:schema-constant
  Scenario: A schema keeps a 19-digit constant
    Given the client declares:
      | as   | namespace | name | schema                                                                                     |
      | post | mcp__chat | post | {"type":"object","properties":{"channel":{"type":"integer","enum":[1234567890123456789]}}} |
    When the model answers in text
    Then the upstream is offered post

  @id:returned-arguments @style:anthropic @style:gemini
  Scenario: The model's call keeps an id just above 2^53, where arguments are an object
    Given the client declares:
      | as     | namespace | name           |
      | delete | mcp__chat | delete_message |
    When the model calls delete with:
      """json
      {"message_id": 9007199254740993, "text": "caf\u00e9", "weight": 1.50}
      """
    Then the client dispatches to delete
