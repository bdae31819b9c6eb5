@codex @signatures @needs:signature-invalid @reach:occasional @capability:reasoning
Feature: A signature of the model's reasoning goes back to the provider unchanged
  Only the provider can read it. Without it the model goes on without its reasoning, or the request is refused.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:across-turns @reach:everyday
  Scenario: The model reasons before its calls, twice in a row
    Given the client speaks the search dialect
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell and shell
    Then the client dispatches to shell and shell
    Given the conversation goes on
    When the model calls shell
    Then the client dispatches to shell
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:custom-tool
  Scenario: The call is to a custom tool, which travels as a function
    Given the client speaks the search dialect
    And the client also declares:
      | as    | name        | kind   |
      | patch | apply_patch | custom |
    And the model reasons before it calls
    When the model calls patch
    Then the client dispatches to patch
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:without-text @style:anthropic
  Scenario Outline: The reply has <habit>
    Given the client speaks the search dialect
    And the upstream streams with <habit>
    And the model reasons before it calls
    When the model calls shell
    Then the client dispatches to shell
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

    Examples:
      | habit                                 |
      | redacted thinking before its thinking |
      | thinking that is only a signature     |
      | two blocks of thinking                |

  @id:from-another-provider
  Scenario: The session began with OpenAI, whose encrypted reasoning is no signature
    Given the client speaks the search dialect
    And the history holds a user message
    And the history holds this item:
      """json
      {
        "type": "reasoning", "id": "rs_0123456789abcdef", "summary": [{"type": "summary_text", "text": "I should list the files."}],
        "encrypted_content": "gAAAAABpV0c2bW9ja0NpcGhlcnRleHRPZkFub3RoZXJQcm92aWRlclRoYXROb2JvZHlFbHNlQ2FuUmVhZDAxMjM0NTY3ODk="
      }
      """
    And the history holds a call to shell
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/lidge-jun/opencodex/pull/182
  @id:item-id @style:gemini
  Scenario: The session began with OpenAI, whose item ids are no signatures
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "custom_tool_call", "id": "ctc_0123456789abcdef0123456789abcdef0123456789abcdef01", "call_id": "call_1", "name": "apply_patch", "input": "*** Begin Patch"}
      """
    And the history holds this item:
      """json
      {"type": "custom_tool_call_output", "call_id": "call_1", "output": "Done."}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/lidge-jun/opencodex/pull/2693
  @id:unsigned-in-this-turn @style:gemini
  Scenario: A proxy falls back to this provider in the middle of a turn, whose calls have no signature
    Given the history holds parallel calls to shell and shell
    And the request ends with the history
    When the model answers in text
    Then every rule holds

  @hardened @id:keeps-its-place
  Scenario: A signature goes back once, where it came
    Given the client speaks the search dialect
    And the model reasons before it calls
    When the model calls shell and shell
    Then the client dispatches to shell and shell
    Given the conversation goes on
    When the model answers in text
    Then every rule holds
