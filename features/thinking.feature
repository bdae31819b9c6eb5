@codex @thinking @reach:other-clients @capability:reasoning
Feature: A reasoning effort does not make the provider refuse the request

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
      | plan  | update_plan  |

  @id:named-choice @needs:choice-under-thinking
  Scenario: The client names a tool
    Given the request also has:
      """json
      {"reasoning": {"effort": "medium"}, "tool_choice": {"type": "function", "name": "update_plan"}}
      """
    When the model obeys the choice
    Then the client dispatches to plan
    But the request may be refused

  @id:required-choice @needs:choice-under-thinking
  Scenario: The client requires a call
    Given the request also has:
      """json
      {"reasoning": {"effort": "medium"}, "tool_choice": "required"}
      """
    When the model obeys the choice
    Then the request may be refused

  @id:low-limit @needs:thinking-budget
  Scenario: The limit on output is below the usual budget of the effort
    Given the request also has:
      """json
      {"reasoning": {"effort": "high"}, "max_output_tokens": 2000}
      """
    When the model answers in text
    Then every rule holds
