@codex @provider-habits @streamed
Feature: Empty, null and missing members in a stream change nothing

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  # For the first: https://github.com/diegosouzapw/OmniRoute/issues/14007
  @id:text
  Scenario Outline: An answer in text, with <habit>
    Given the upstream streams with <habit>
    When the model answers in text
    Then every rule holds

    Examples:
      | habit                                         |
      | empty members in every chunk                  |
      | null members in every chunk                   |
      | no optional members                           |
      | the finish reason and usage on the last piece |
      | usage in every chunk                          |
      | no closing DONE                               |
      | no output in the final event                  |

  @id:call
  Scenario Outline: Text and a call, with <habit>
    Given the upstream streams with <habit>
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                                         |
      | empty members in every chunk                  |
      | null members in every chunk                   |
      | no optional members                           |
      | the finish reason and usage on the last piece |
      | no output in the final event                  |

  @hardened @id:refusal @style:chat
  Scenario: The model declines, in the member for refusals
    Given the upstream streams with its text as a refusal
    When the model answers in text
    Then every rule holds

  # https://github.com/QuantumNous/new-api/issues/6010
  @hardened @id:search-as-string @style:responses
  Scenario: The provider sends a search's arguments in a string, and Codex needs an object
    Given the client also declares:
      | as     | kind        |
      | search | tool_search |
    And the upstream streams with the arguments of a search as a string
    When the model calls search
    Then the client dispatches to search

  # https://github.com/lidge-jun/opencodex/issues/3217
  @hardened @id:own-namespace @style:responses-flat
  Scenario: The provider gives a flattened tool itself as its namespace
    Given the client also declares:
      | as   | namespace | name | kind   |
      | exec | functions | exec | custom |
    And the upstream streams with each flat name as its own namespace
    When the model calls exec
    Then the client dispatches to exec
