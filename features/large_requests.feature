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

  # A proxy that knows the model's window may say that this is too much, but may not drop a part in silence.
  # Seen: https://github.com/diegosouzapw/OmniRoute/pull/8933
  @hardened @id:long-results @capability:long-sessions
  Scenario: Over a megabyte of results, from commands and from patches
    Given the client declares:
      | as    | name         | kind     |
      | shell | exec_command | function |
      | patch | apply_patch  | custom   |
    And the history holds a call to patch
    And the history holds these calls:
      | tool  | output bytes |
      | shell | 300000       |
      | shell | 300000       |
    And the history holds a user message
    And the history holds these calls:
      | tool  | output bytes |
      | shell | 300000       |
      | shell | 300000       |
    And the history holds a call to patch
    When the model answers in text
    Then the request may be refused
    And every rule holds
