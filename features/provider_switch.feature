@hardened @provider-switch @style:responses @style:responses-flat @reach:occasional @capability:resume
Feature: A session that began with another provider goes on with OpenAI
  The history keeps what the other provider wrote, so a refusal of it ends the session for good.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    And the history holds a user message

  # Seen: https://github.com/farion1231/cc-switch/issues/7333
  @id:reasoning @needs:encrypted-content
  Scenario Outline: Its reasoning has <what>
    Given the history holds this item:
      """json
      {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "I will read the notes."}], "encrypted_content": <sealed>}
      """
    And the history holds an assistant message
    When the model answers in text
    Then the provider takes the request

    Examples:
      | what               | sealed            |
      | its own encryption | "5ad4c1e0-7b6a-0" |
      | only an id         | null              |

  # Seen: https://github.com/farion1231/cc-switch/issues/7333
  @id:reasoning-as-content @needs:encrypted-content
  Scenario: Its reasoning has content, which OpenAI never sends
    Given the history holds this item:
      """json
      {"type": "reasoning", "id": "rs_1", "summary": [], "content": [{"type": "reasoning_text", "text": "I will read the notes."}], "encrypted_content": "5ad4c1e0"}
      """
    And the history holds an assistant message
    When the model answers in text
    Then the provider takes the request

  # Seen: https://github.com/farion1231/cc-switch/issues/5342
  @id:item-ids @needs:item-id-prefix
  Scenario: Its items have ids of another form
    Given the history holds this item:
      """json
      {"type": "reasoning", "id": "item_1", "summary": [], "encrypted_content": "gAAAAABo"}
      """
    And the history holds this item:
      """json
      {"type": "message", "id": "item_2", "role": "assistant", "content": [{"type": "output_text", "text": "I will list them."}]}
      """
    And the history holds this item:
      """json
      {"type": "function_call", "id": "item_3", "call_id": "call_3", "name": "exec_command", "arguments": "{}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_3", "output": "notes.txt"}
      """
    When the model answers in text
    Then the provider takes the request

  # Seen: https://github.com/duolahypercho/codex-router/issues/99
  @id:plain-task @needs:encrypted-content @capability:sub-agents
  Scenario: Its message to a sub-agent is plain text, in the place for OpenAI's encryption
    Given the history holds this item:
      """json
      {"type": "agent_message", "author": "/root", "recipient": "/root/helper",
       "content": [{"type": "input_text", "text": "Payload:"}, {"type": "encrypted_content", "encrypted_content": "Count the files in the folder."}]}
      """
    When the model answers in text
    Then the upstream request has nothing at "input.#.content.#.encrypted_content|@flatten|0"
