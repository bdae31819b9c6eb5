@codex @dialects @reach:everyday @capability:mcp
Feature: Requests as the real client sends them
  Each has Codex's extra members and headers, its built-in tools, and a second
  turn that feeds the translator's own output back.

  @id:direct
  Scenario: Tools of MCP servers are namespaces in the top-level list
    Given the client speaks the direct dialect
    And the client declares:
      | as    | namespace      | name         |
      | shell |                | exec_command |
      | spawn | multi_agent_v1 | spawn_agent  |
      | read  | mcp__alpha     | read         |
      | other | mcp__beta      | read         |
    When the model calls read
    Then the upstream is offered every tool
    And the client dispatches to read
    Given the conversation goes on
    When the model calls shell
    Then the upstream sees that earlier call as read
    And the client dispatches to shell

  @id:search @capability:tool-search
  Scenario: Tools of MCP servers are only in search outputs
    Given the client speaks the search dialect
    And the client declares:
      | as    | name         | kind     |
      | shell | exec_command | function |
      | patch | apply_patch  | custom   |
    And a tool search finds:
      | as   | namespace  | name |
      | read | mcp__alpha | read |
    When the model calls read
    Then the upstream is offered every tool
    And the client dispatches to read
    Given the conversation goes on
    When the model answers in text
    Then the upstream sees that earlier call as read

  @id:lite @capability:code-mode
  Scenario: There is no tools member, and the built-in tools are in the functions namespace
    Given the client speaks the lite dialect
    And the client declares:
      | as    | namespace  | name         |
      | shell |            | exec_command |
      | read  | mcp__alpha | read         |
    When the model calls shell
    Then the upstream is offered every tool
    And the client dispatches to shell
    Given the conversation goes on
    When the model calls read
    Then the upstream sees that earlier call as shell
    And the client dispatches to read

  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:code-mode @reach:occasional @capability:code-mode
  Scenario: The model reaches every MCP tool through the custom tool exec
    Given the client speaks the code-mode dialect
    And the client declares:
      | as    | namespace | name  | kind     |
      | exec  |           | exec  | custom   |
      | wait  |           | wait  | function |
      | sleep | clock     | sleep | function |
    When the model calls exec with:
      """
      const r = await tools.mcp__alpha__read({tag: "js"});
      text(JSON.stringify(r));
      """
    Then the upstream is offered every tool
    And the client dispatches to exec
    Given the conversation goes on
    When the model calls wait
    Then the upstream sees that earlier call as exec
    And the client dispatches to wait
