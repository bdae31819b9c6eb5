@codex @provider-habits @reach:occasional @capability:shell
Feature: The small ways in which providers' streams differ change nothing

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  # For the first: https://github.com/diegosouzapw/OmniRoute/issues/14007
  @id:text @capability:prompt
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
      | token details without their counts            |
      | the finish reason twice                       |
      | no finish reason                              |
      | a first chunk without choices                 |
      | no space after each field name                |
      | gzip where the request accepts it             |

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

  @id:chat @style:chat
  Scenario Outline: Reasoning, text and two calls, with <habit>
    Given the upstream streams with <habit>
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell and shell
    Then the client dispatches to shell and shell

    Examples:
      | habit                     |
      | the finish reason twice   |
      | every call at index 0     |
      | indexes from 1            |
      | everything in one chunk   |
      | more text after the calls |

  @id:responses @streamed @style:responses @style:responses-flat
  Scenario Outline: Text and a call, with <habit>
    Given the upstream streams with <habit>
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                                     |
      | no event lines                            |
      | DONE after the final event                |
      | events of an unknown type                 |
      | items without deltas                      |
      | another response id in the opening events |

  @hardened @id:in-order @style:chat
  Scenario Outline: The events stay in order, and show each thing once, with <habit>
    Given the upstream streams with <habit>
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                        |
      | more text after the calls    |
      | empty members in every chunk |
      | the finish reason twice      |
      | reasoning under both keys    |
      | text as a list of parts      |
      | the call id before the name  |
      | two parts sharing a chunk    |

  @hardened @id:no-words @style:chat @capability:prompt
  Scenario Outline: A call alone gets no text beside it, with <habit>
    Given the upstream streams with <habit>
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                         |
      | a first chunk without choices |
      | null members in every chunk   |

  # https://github.com/lidge-jun/opencodex/pull/2229
  @hardened @id:sealed-content @style:responses @style:responses-flat @capability:reasoning
  Scenario: Reasoning has content beside its encrypted form, and the client gets both
    Given the upstream streams with reasoning as content beside its encrypted form
    And the model reasons before it calls
    When the model calls shell
    Then the client dispatches to shell

  @hardened @id:no-stream @streamed @style:chat @style:responses @style:responses-flat
  Scenario: The provider ignores the request for a stream
    Given the upstream streams with one JSON body in place of a stream
    When the model calls shell
    Then the client dispatches to shell
    And the request may be refused

  @hardened @id:refusal @style:chat @capability:prompt
  Scenario: The model declines, in the member for refusals
    Given the upstream streams with its text as a refusal
    When the model answers in text
    Then every rule holds

  # https://github.com/QuantumNous/new-api/issues/6010
  @hardened @id:search-as-string @streamed @style:responses @capability:tool-search
  Scenario: The provider sends a search's arguments in a string, and Codex needs an object
    Given the client also declares:
      | as     | kind        |
      | search | tool_search |
    And the upstream streams with the arguments of a search as a string
    When the model calls search
    Then the client dispatches to search

  # https://github.com/lidge-jun/opencodex/issues/3217
  @hardened @id:own-namespace @style:responses-flat @reach:other-clients @capability:code-mode
  Scenario: The provider gives a flattened tool itself as its namespace
    Given the client also declares:
      | as   | namespace | name | kind   |
      | exec | functions | exec | custom |
    And the upstream streams with each flat name as its own namespace
    When the model calls exec
    Then the client dispatches to exec

  # https://github.com/diegosouzapw/OmniRoute/pull/9192
  @hardened @id:no-total @streamed @capability:long-sessions
  Scenario: The provider's usage lacks the total, and Codex needs one
    Given the upstream streams with usage without its total
    When the model answers in text
    Then the reply has a value at "usage.total_tokens"

  # https://github.com/router-for-me/CLIProxyAPI/issues/4985
  @hardened @id:no-token-details @streamed @style:chat @reach:other-clients
  Scenario: The provider's usage has no details, and typed clients need them
    Given the upstream streams with no optional members
    When the model answers in text
    Then the reply has a value at "usage.input_tokens_details.cached_tokens"
    And the reply has a value at "usage.output_tokens_details.reasoning_tokens"

  # For the first: https://github.com/diegosouzapw/OmniRoute/pull/1580
  @hardened @id:mended @streamed @style:responses @style:responses-flat @reach:other-clients
  Scenario Outline: The client's stream is whole, though the provider's has <habit>
    Given the upstream streams with <habit>
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                        |
      | no output in the final event |
      | no Content-Type              |

    @reach:occasional
    Examples:
      | habit                         |
      | items only in the final event |

  # Seen: https://github.com/QuantumNous/new-api/issues/7087
  @hardened @id:bare-items @streamed @style:responses @style:responses-flat @capability:prompt
  Scenario: The provider's items open without their lists, and Codex still shows their text as it comes
    Given the upstream streams with items that open without their lists
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

  @hardened @id:think-tags @style:chat @capability:reasoning
  Scenario Outline: Reasoning comes in think tags at the start of the text, with <habit>
    Given the upstream streams with its reasoning in think tags
    And the upstream streams with <habit>
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell

    Examples:
      | habit                       |
      | everything in one chunk     |
      | one character in each delta |

  # https://github.com/QuantumNous/new-api/pull/7092
  @hardened @id:no-name @style:chat
  Scenario: A call has no name, and does not get into the history
    Given the upstream streams with calls without a name
    When the model calls shell
    Then the client dispatches to nothing
    And the request may be refused

  @id:gemini @streamed @style:gemini
  Scenario: Reasoning, text and two calls come in one chunk
    Given the upstream streams with everything in one chunk
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell and shell
    Then the client dispatches to shell and shell
