@codex @remote-compaction @reach:everyday @capability:long-sessions
Feature: A long session survives its compaction
  A user who only sets openai_base_url gets remote compaction, and Codex has no fallback for it.

  Background:
    Given the client speaks the direct dialect
    And the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:one-item
  Scenario: A trigger yields one compaction item
    When the model answers in text
    Given the conversation goes on
    And the client asks for a remote compaction
    When the model answers in text
    Then every rule holds

  @id:summary-goes-back
  Scenario: The summary stands for the work, and the work does not return
    When the model calls shell
    Given the conversation goes on
    When the model answers in text
    Given the client asks for a remote compaction
    When the model answers in text
    Then every rule holds
    When the model calls shell
    Then the client dispatches to shell

  @id:foreign-summary @reach:occasional
  Scenario: The history holds the summary of another backend
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "compaction", "id": "cmp_0a1b2c3d4e5f", "encrypted_content": "gAAAAABvZiBhbm90aGVyIGJhY2tlbmQ="}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/diegosouzapw/OmniRoute/pull/457
  @hardened @id:standalone @style:responses @style:responses-flat @reach:other-clients
  Scenario: The endpoint for compactions is served, as earlier versions of Codex need
    Given the history holds a call to shell
    And the client asks for a standalone compaction
    When the model answers in text
    Then every rule holds
