@codex @call-ids @reach:occasional @capability:shell
Feature: A call and its result keep one id between them, within the provider's limit

  @id:long-ids
  Scenario: Two replayed calls have long ids that differ only in the middle
    Given the client declares:
      | as    | namespace  | name      |
      | read  | mcp__files | read_file |
      | query | mcp__db    | run_query |
    And the history holds parallel calls to read and query
    And those calls have ids of 160 bytes
    When the model answers in text
    Then every rule holds

  # https://github.com/lidge-jun/opencodex/issues/1767
  # Seen: in the real Codex, which replays such an id as it got it
  @id:illegal-characters @needs:call-id-pattern
  Scenario: Another provider's ids have dots and colons
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    And the history holds this item:
      """json
      {"type": "function_call", "call_id": "functions.exec_command:0", "name": "exec_command", "arguments": "{\"text\":\"pwd\"}"}
      """
    And the history holds this item:
      """json
      {"type": "function_call_output", "call_id": "functions.exec_command:0", "output": "The folder is /home/user/project."}
      """
    When the model answers in text
    Then every rule holds
