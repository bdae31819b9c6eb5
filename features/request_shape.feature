@core @request-shape @reach:everyday @capability:prompt
Feature: A request fits the schema of the upstream's API
  Every scenario is held to this. These send each kind of message and call, and ask nothing else.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:messages
  Scenario: Messages of every role
    Given the history holds a developer message
    And the history holds a user message
    And the history holds an assistant message
    When the model answers in text
    Then every rule holds

  @id:call-and-result @capability:shell
  Scenario: A call and its result
    Given the history holds a call to shell
    When the model answers in text
    Then every rule holds
