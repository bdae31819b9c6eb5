@codex @sub-agents @reach:everyday @capability:sub-agents
Feature: A sub-agent gets its task, and its parent the answer
  Both travel as agent_message items, which have no role.

  Background:
    Given the client speaks the lite dialect
    When the model starts a sub-agent and waits for it
    Then the client dispatches to "spawn_agent" in "collaboration" and "wait_agent" in "collaboration"
    Given the sub-agent takes up its task
    When the model answers in text

  @id:task
  Scenario: The task is in a part of the type encrypted_content, in plain text
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:answer
  Scenario: The parent goes on with the answer, and with nothing else of the sub-agent's
    Given the parent gets the sub-agent's answer
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/NOirBRight/CodexHub/pull/515
  @id:not-started @reach:occasional
  Scenario: A second sub-agent could not be started, and Codex says so in plain text
    Given the parent gets the sub-agent's answer
    And the history holds a call to "spawn_agent" in "collaboration"
    And its result says:
      """
      collab manager unavailable
      """
    When the model answers in text
    Then every rule holds
