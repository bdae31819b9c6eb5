@codex @prompts @reach:occasional @capability:prompt
Feature: Prompts and messages arrive whole, once, in order and in their role
  Codex opens a session with several developer messages of several parts, of 20 KB in all.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:several-in-parts @reach:everyday
  Scenario: Several developer and user messages, in several parts
    Given the history holds a developer message
    And the history holds a developer message
    And that message has 3 parts
    And the history holds a developer message
    And the history holds a user message
    And that message has 2 parts
    When the model answers in text
    Then every rule holds

  @id:instructions-and-developer @reach:other-clients
  Scenario: Instructions beside a developer message, as up to Codex 0.153
    Given the request also has:
      """json
      {"instructions": "You are a coding agent.\n\nKeep going until the task is done."}
      """
    And the history holds a developer message
    When the model answers in text
    Then every rule holds

  @id:long @reach:everyday
  Scenario: A long prompt, and a long message of the user's
    Given the history holds a developer message
    And that message has 40000 bytes in each part
    And the history holds a user message
    And that message has 140000 bytes in each part
    When the model answers in text
    Then every rule holds

  @id:white-space-and-scripts @reach:everyday
  Scenario: Indented code, blank lines and text outside ASCII
    Given the history holds a user message
    And that message says:
      """
      "Fix this:\n\n\n\tif ok {\r\n\t\tprint(\"naïve  日本語 🙂\", 'C:\\new', \"<b>&amp;</b> $1 %s\")\n\t}"
      """
    When the model answers in text
    Then every rule holds

  @id:order @reach:occasional
  Scenario: A conversation of several turns, with a later developer message
    Given the history holds a developer message
    And the history holds a user message
    And the history holds an assistant message
    And the history holds a call to shell
    And the history holds an assistant message
    And the history holds an assistant message
    And the history holds a developer message
    And the history holds a user message
    And the history holds a call to shell
    And the history holds a call to shell
    When the model answers in text
    Then every rule holds

  # https://github.com/diegosouzapw/OmniRoute/pull/1965
  @id:phases
  Scenario: The model's earlier messages have their phases
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "phase": "commentary", "content": [{"type": "output_text", "text": "I will look at the folder first."}]}
      """
    And the history holds a call to shell
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "phase": "final_answer", "content": [{"type": "output_text", "text": "The folder holds three files."}]}
      """
    When the model answers in text
    Then every rule holds

  @id:said-twice
  Scenario: The user says the same thing twice
    Given the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Please continue."}]}
      """
    And the history holds an assistant message
    And the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Please continue."}]}
      """
    When the model answers in text
    Then every rule holds

  @id:many-turns @reach:everyday @capability:long-sessions
  Scenario: A session of a hundred rounds
    Given the history holds a user message
    And the history holds a call to shell
    And all that happens 100 times
    When the model answers in text
    Then every rule holds

  @id:agent-message @capability:sub-agents
  Scenario: Another agent has reported back
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "agent_message", "author": "/root/tester", "recipient": "/root",
       "content": [{"type": "input_text", "text": "All 41 tests pass on the new branch."}]}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/BigStrongSun/ccswitchmulti-fork-archive/issues/31
  @hardened @id:encrypted-task @capability:sub-agents
  Scenario: A sub-agent's task comes from OpenAI, encrypted
    Given the history holds this item:
      """json
      {"type": "agent_message", "author": "/root", "recipient": "/root/tester", "content": [{"type": "input_text", "text": "Payload:\n"},
       {"type": "encrypted_content", "encrypted_content": "gAAAAABvbmx5IE9wZW5BSSBjYW4gcmVhZCB0aGlz"}]}
      """
    When the model answers in text
    Then the request may be refused

  # https://github.com/BenedictKing/ccx/issues/35
  @id:interrupted-reasoning @capability:reasoning
  Scenario: The user interrupted the model while it reasoned
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "reasoning", "summary": [{"type": "summary_text", "text": "I should look at the tests first."}], "content": null, "encrypted_content": null}
      """
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/Wei-Shaw/sub2api/issues/5329
  @id:reasoning-as-content @capability:reasoning
  Scenario: An open model's reasoning is in the history, as content
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "I should read the notes first."}], "encrypted_content": null}
      """
    And the history holds an assistant message
    When the model answers in text
    Then every rule holds

  @id:text-between-calls @reach:other-clients @capability:shell
  Scenario: The model spoke between its calls, and then said nothing
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_first", "name": "exec_command", "arguments": "{}"}
      """
    And the history holds an assistant message
    And the history holds this item:
      """json
      {"type": "function_call", "call_id": "call_second", "name": "exec_command", "arguments": "{\"text\":\"ls\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_first", "output": "The command needs a text to work on."}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "call_second", "output": "README.md main.go main_test.go"}
      """
    And the history holds this item:
      """json
      {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ""}]}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/farion1231/cc-switch/pull/5508
  @hardened @id:reasoning-before-its-message @capability:reasoning
  Scenario: Reasoning goes back with the message that it led to
    Given the history holds a user message
    And the history holds an assistant message
    And the history holds a user message
    And the history holds this item:
      """json
      {"type": "reasoning", "summary": [{"type": "summary_text", "text": "The user wants the second option."}]}
      """
    And the history holds an assistant message
    When the model answers in text
    Then every rule holds

  @hardened @id:short-forms @reach:other-clients
  Scenario: Messages without a type, or with a string for their content, as other clients send them
    Given the history holds this item:
      """json
      {"role": "system", "content": "Answer in one short paragraph."}
      """
    And the history holds a system message
    And the history holds this item:
      """json
      {"role": "user", "content": "Which files are in the folder?"}
      """
    And the history holds this item:
      """json
      {"role": "assistant", "content": "There are three, and none is large."}
      """
    And the history holds a user message
    And the history holds this item:
      """json
      {"role": "assistant", "content": [{"type": "output_text", "text": "The largest one has forty lines."}]}
      """
    When the model answers in text
    Then every rule holds

  @hardened @id:prompt-role
  Scenario: The opening prompt stays a prompt
    Given the history holds a developer message
    When the model answers in text
    Then every rule holds

  # https://github.com/router-for-me/CLIProxyAPI/issues/2952
  @hardened @id:instructions-role @reach:other-clients
  Scenario: The instructions stay a prompt, also where developer messages may become the user's
    Given the request also has:
      """json
      {"instructions": "You are a coding agent. Keep going until the task is done."}
      """
    When the model answers in text
    Then every rule holds
