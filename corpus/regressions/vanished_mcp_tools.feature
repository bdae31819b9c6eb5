@core @round-trip @reach:everyday @capability:mcp
Feature: The model saw none of the MCP tools
  A provider dropped namespaces in silence. A plugin for the proxy flattened them, and returned
  the calls under their flat names, which Codex does not know.

  Background:
    Given the client declares:
      | as   | namespace       | name       |
      | read | mcp__filesystem | read_file  |
      |      | mcp__filesystem | write_file |

  @id:incident-vanished-mcp-tools
  Scenario: The only tools are those of one MCP server
    When the model calls read
    Then the upstream is offered every tool
    And the client dispatches to read

  @id:incident-after-a-flat-call @reach:occasional
  Scenario: The history still holds a call that came back flat
    Given the history holds a call to "mcp__filesystem__read_file"
    When the model calls read
    Then the client dispatches to read
