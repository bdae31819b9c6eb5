@codex @dialects @reach:occasional @capability:mcp
Feature: Requests recorded from Codex 0.177.4
  Each is the second request of a session with two MCP servers, taken with toolcert record and
  toolcert import. Only one schema of each is kept, and the model goes on to another call.

  # Seen: this request was recorded from Codex
  @id:recorded-direct
  Scenario: Tools of MCP servers are in the top-level list
    Given the client speaks the common dialect
    And the client declares:
      | as          | namespace      | name                        | kind   |
      |             |                | exec_command                |        |
      |             |                | write_stdin                 |        |
      |             |                | list_mcp_resources          |        |
      |             |                | list_mcp_resource_templates |        |
      |             |                | read_mcp_resource           |        |
      | update_plan |                | update_plan                 |        |
      |             | message_user   | request_user_input          |        |
      |             |                | apply_patch                 | custom |
      |             |                | view_image                  |        |
      |             |                | list_agent_models           |        |
      |             | multi_agent_v1 | close_agent                 |        |
      |             | multi_agent_v1 | resume_agent                |        |
      |             | multi_agent_v1 | send_input                  |        |
      |             | multi_agent_v1 | spawn_agent                 |        |
      |             | multi_agent_v1 | wait_agent                  |        |
      |             | mcp__notes     | find_note                   |        |
      |             | mcp__notes     | save_note                   |        |
      | find_note   | mcp__tickets   | find_note                   |        |
      |             | mcp__tickets   | list_tickets                |        |
      |             | goals          | create_goal                 |        |
      |             | goals          | get_goal                    |        |
      |             | goals          | update_goal                 |        |
    And the schema of update_plan is:
      """json
      {
        "type": "object",
        "properties": {
          "explanation": {"type":"string","description":"[text 22]"},
          "plan": {
            "type": "array",
            "description": "[text 23]",
            "items": {
              "type": "object",
              "properties": {
                "status": {"type":"string","description":"[text 24]","enum":["[text 25]","[text 26]","[text 27]"]},
                "step": {"type":"string","description":"[text 28]"}
              },
              "required": ["step","status"],
              "additionalProperties": false
            }
          }
        },
        "required": ["plan"],
        "additionalProperties": false
      }
      """
    And the history holds a developer message
    And the history holds a developer message
    And the history holds a user message
    And the history holds a user message
    And the history holds a call to find_note
    And its result is in parts
    And the request also has:
      """json
      {"parallel_tool_calls":true,"reasoning":{"summary":"auto"}}
      """
    When the model calls find_note
    Then the upstream sees that earlier call as find_note
    And the client dispatches to find_note

  # Seen: this request was recorded from Codex
  @id:recorded-search @capability:tool-search
  Scenario: Tools of MCP servers come from a search
    Given the client speaks the common dialect
    And the client declares:
      | as          | name                        | kind        |
      |             | exec_command                |             |
      |             | write_stdin                 |             |
      |             | list_mcp_resources          |             |
      |             | list_mcp_resource_templates |             |
      |             | read_mcp_resource           |             |
      |             | update_plan                 |             |
      |             | apply_patch                 | custom      |
      |             | view_image                  |             |
      |             | list_agent_models           |             |
      | tool_search | tool_search                 | tool_search |
    And the schema of tool_search is:
      """json
      {
        "type": "object",
        "properties": {
          "limit": {"type":"number","description":"[text 30]"},
          "query": {"type":"string","description":"[text 31]"}
        },
        "required": ["query"],
        "additionalProperties": false
      }
      """
    And the history holds a developer message
    And the history holds a developer message
    And the history holds a user message
    And the history holds a user message
    And a tool search finds:
      | as        | namespace    | name      |
      |           | mcp__notes   | find_note |
      |           | mcp__notes   | save_note |
      | find_note | mcp__tickets | find_note |
    And the request also has:
      """json
      {"parallel_tool_calls":true,"reasoning":{"summary":"auto"}}
      """
    When the model calls find_note
    Then the client dispatches to find_note

  # Seen: this request was recorded from Codex
  @id:recorded-lite @capability:code-mode
  Scenario: Every tool is in an additional_tools item
    Given the client speaks the lite dialect
    And the client declares:
      | as         | namespace      | name                        | kind   |
      |            | functions      | exec_command                |        |
      |            | functions      | write_stdin                 |        |
      |            | functions      | list_mcp_resources          |        |
      |            | functions      | list_mcp_resource_templates |        |
      |            | functions      | read_mcp_resource           |        |
      |            | functions      | update_plan                 |        |
      |            | functions      | apply_patch                 | custom |
      | view_image | functions      | view_image                  |        |
      |            | functions      | list_agent_models           |        |
      |            | message_user   | request_user_input          |        |
      |            | multi_agent_v1 | close_agent                 |        |
      |            | multi_agent_v1 | resume_agent                |        |
      |            | multi_agent_v1 | send_input                  |        |
      |            | multi_agent_v1 | spawn_agent                 |        |
      |            | multi_agent_v1 | wait_agent                  |        |
      |            | mcp__notes     | find_note                   |        |
      |            | mcp__notes     | save_note                   |        |
      | find_note  | mcp__tickets   | find_note                   |        |
      |            | mcp__tickets   | list_tickets                |        |
      |            | goals          | create_goal                 |        |
      |            | goals          | get_goal                    |        |
      |            | goals          | update_goal                 |        |
    And the schema of view_image is:
      """json
      {
        "type": "object",
        "properties": {"path":{"type":"string","description":"[text 29]"}},
        "required": ["path"],
        "additionalProperties": false
      }
      """
    And the history holds a developer message
    And the history holds a developer message
    And the history holds a user message
    And the history holds a user message
    And the history holds a call to find_note
    And its result is in parts
    And the request also has:
      """json
      {"parallel_tool_calls":false,"reasoning":{"summary":"auto","context":"all_turns"}}
      """
    When the model calls view_image
    Then the upstream sees that earlier call as find_note
    And the client dispatches to view_image

  # Seen: this request was recorded from Codex
  @id:recorded-code-mode @capability:code-mode
  Scenario: The custom tool exec stands for every other
    Given the client speaks the lite dialect
    And the client declares:
      | as   | namespace | name | kind   |
      | exec | functions | exec | custom |
      | wait | functions | wait |        |
    And the schema of wait is:
      """json
      {
        "type": "object",
        "properties": {
          "cell_id": {"type":"string","description":"[text 1]"},
          "max_tokens": {"type":"number","description":"[text 2]"},
          "terminate": {"type":"boolean","description":"[text 3]"},
          "yield_time_ms": {"type":"number","description":"[text 4]"}
        },
        "required": ["cell_id"],
        "additionalProperties": false
      }
      """
    And the history holds a developer message
    And the history holds a developer message
    And the history holds a user message
    And the history holds a user message
    And the history holds a call to exec
    And its result is in parts
    And the request also has:
      """json
      {"parallel_tool_calls":false,"reasoning":{"summary":"auto","context":"all_turns"}}
      """
    When the model calls exec
    Then the upstream sees that earlier call as exec
    And the client dispatches to exec
