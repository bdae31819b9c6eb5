@codex @large-requests @streamed @reach:occasional @capability:images
Feature: A request of several megabytes is served
  Codex sends the whole history every time, with every screenshot in it.

  @id:screenshots
  Scenario: Three megabytes of screenshots
    Given the history holds a user message
    And that message holds an image of 1500000 bytes
    And the history holds an assistant message
    And the history holds a user message
    And that message holds an image of 1600000 bytes
    When the model answers in text
    Then every rule holds
