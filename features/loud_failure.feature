@core @loud-failure @reach:other-clients @capability:errors
Feature: A malformed namespace ends in an error that the client sees
  The error may be the translator's, or the provider's when the namespace is passed on.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:in-tools
  Scenario Outline: A namespace has <defect>
    Given the client also declares this entry:
      """json
      <entry>
      """
    When the model answers in text
    Then the client sees an error

    Examples:
      | defect                 | entry                                                                                                                        |
      | no name                | {"type":"namespace","description":"Files.","tools":[{"type":"function","name":"read","parameters":{"type":"object"}}]}       |
      | tools that are no list | {"type":"namespace","name":"mcp__files","description":"Files.","tools":{"type":"function","name":"read"}}                    |
      | a nameless child       | {"type":"namespace","name":"mcp__files","description":"Files.","tools":[{"type":"function","parameters":{"type":"object"}}]} |

  @id:in-search-output
  Scenario: The malformed namespace is in a search output
    Given the history holds this item:
      """json
      {"type": "tool_search_call", "call_id": "call_finds_a_malformed_one", "status": "completed", "execution": "client", "arguments": {"query": "files"}}
      """
    And the history holds this item:
      """json
      {"type": "tool_search_output", "call_id": "call_finds_a_malformed_one", "status": "completed", "execution": "client",
       "tools": [{"type": "namespace", "name": "mcp__files", "description": "Files.", "tools": {"type": "function", "name": "read"}}]}
      """
    When the model answers in text
    Then the client sees an error

  @id:in-additional-tools
  Scenario: The malformed namespace is in an additional_tools item
    Given the history holds this item:
      """json
      {"type": "additional_tools", "role": "developer",
       "tools": [{"type": "namespace", "name": "mcp__files", "description": "Files.", "tools": {"type": "function", "name": "read"}}]}
      """
    When the model answers in text
    Then the client sees an error
