@core @duplicate-namespace @reach:other-clients @capability:tool-search
Feature: A repeated namespace reaches the upstream once, with all its tools
  Codex repeats a namespace whenever two searches hit one server. Where
  namespaces are kept, the union must sit at the first occurrence, and the search
  records must stay as they were.

  @id:two-searches @reach:everyday
  Scenario: Two searches find different tools of one server
    Given a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And a tool search finds:
      | as     | namespace   | name   |
      | fetch  | mcp__web    | fetch  |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the upstream is offered every tool
    And the client dispatches to retain

  @id:same-tools-found-again @reach:occasional
  Scenario: Three searches find the same tool, and one is replayed
    Given a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And the history holds a call to recall
    And a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
      | recall | mcp__memory | recall |
    And a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    When the model calls recall
    Then the upstream is offered every tool
    And the upstream sees that earlier call as recall
    And the client dispatches to recall

  @id:tools-and-search
  Scenario: A search finds more of a namespace that is in tools
    Given the client declares:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the upstream is offered every tool
    And the client dispatches to retain

  @id:tools-and-additional-tools
  Scenario: An additional_tools item repeats a namespace that is in tools
    Given the client declares:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And an additional_tools item declares:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the upstream is offered every tool
    And the client dispatches to retain

  @id:additional-tools-and-search
  Scenario: A search repeats a namespace from an additional_tools item
    Given an additional_tools item declares:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
    When the model calls recall
    Then the upstream is offered every tool
    And the client dispatches to recall

  @id:twice-in-tools
  Scenario: The top-level list has one namespace twice
    Given the client declares:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
      | fetch  | mcp__web    | fetch  |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the upstream is offered every tool
    And the client dispatches to retain

  @id:changed-description
  Scenario: A tool is found again with another description
    Given a tool search finds:
      | as     | namespace   | name        | description   |
      | issues | mcp__github | list_issues | Lists issues. |
    And a tool search finds:
      | as     | namespace   | name        | description                              |
      | issues | mcp__github | list_issues | Lists issues. Part of the GitHub plugin. |
    When the model calls issues
    Then the client dispatches to issues

  @id:look-alike-data @style:responses
  Scenario: Other items hold data that looks like the repeated namespace
    Given the history holds this item:
      """json
      {"type": "tool_search_call", "id": "tsc_look_alike", "call_id": "call_look_alike", "status": "completed", "execution": "client",
       "arguments": {"query": "like these", "tools": [{"type": "namespace", "name": "mcp__memory", "description": "Tools of one server.",
         "tools": [{"type": "function", "name": "forget", "parameters": {"type": "object"}}]}]}}
      """
    And the history holds this item:
      """json
      {"type": "tool_search_output", "id": "tso_look_alike", "call_id": "call_look_alike", "status": "completed", "execution": "client", "tools": []}
      """
    And a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And the history holds a call to recall
    And that call has the arguments:
      """
      {"tools":[{"type":"namespace","name":"mcp__memory","tools":[{"type":"function","name":"forget"}]}]}
      """
    And a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
    When the model calls retain
    Then the client dispatches to retain
    And the upstream request has nothing at "input.#.tools.#.tools.#.name|@flatten:{\"deep\":true}|#(==\"forget\")"

  @id:second-pass @style:responses @reach:occasional
  Scenario: A request that has been merged once is left as it is
    Given a tool search finds:
      | as     | namespace   | name   |
      | retain | mcp__memory | retain |
      | recall | mcp__memory | recall |
    And a tool search finds nothing
    And a tool search finds:
      | as    | namespace | name  |
      | fetch | mcp__web  | fetch |
    When the model calls recall
    Then the upstream sees the namespaces unchanged
    And the client dispatches to recall

  @id:conflict @style:responses
  Scenario Outline: A repeat conflicts in its <part>
    The group must be forwarded unchanged, or refused.

    Given a tool search finds:
      | as     | namespace   | name   |
      | recall | mcp__memory | recall |
    And a tool search finds:
      | as     | namespace   | name   | kind     | schema   | namespace members |
      | retain | mcp__memory | retain | function |          | <metadata>        |
      | recall | mcp__memory | recall | <kind>   | <schema> | <metadata>        |
    When the model answers in text
    Then every rule holds
    But the request may be refused

    Examples:
      | part     | kind     | schema                                                   | metadata                                                          |
      | schema   | function | {"type":"object","properties":{"id":{"type":"integer"}}} |                                                                   |
      | kind     | custom   |                                                          |                                                                   |
      | metadata | function |                                                          | {"description":"Tools of another server.","server_label":"other"} |
