@codex @compaction @reach:occasional @capability:long-sessions
Feature: A compaction request has history and no tools

  # Seen: https://github.com/james-6-23/codex2api/issues/450
  @id:no-tools @flattening
  Scenario Outline: The history holds a call to a <length> tool
    Given the history holds a user message
    And the history holds a call to <tool>
    And the request also has:
      """json
      {"tools": [], "tool_choice": "auto", "parallel_tool_calls": false}
      """
    When the model answers in text
    Then every rule holds

    Examples:
      | length | tool                                                                        |
      | short  | "read_file" in "mcp__files"                                                 |
      | long   | "get_cell_values_from_spreadsheet_range" in "mcp__codex_apps__spreadsheets" |

  @id:local-summary @reach:everyday
  Scenario: Codex asks for a summary in words, and goes on from it
    Given the client speaks the lite dialect
    And the client declares:
      | as    | name         |
      | shell | exec_command |
    When the model calls shell
    Given the conversation goes on
    When the model answers in text
    Given the client asks for a local compaction
    When the model answers in text
    Then every rule holds
    When the model calls shell
    Then the client dispatches to shell

  @id:without-tools @reach:occasional
  Scenario: Codex asks for a summary in words, with an empty list of tools
    Given the client speaks the direct dialect
    And the client declares:
      | as    | name         |
      | shell | exec_command |
    When the model answers in text
    Given the conversation goes on
    And the client asks for a local compaction
    When the model answers in text
    Then every rule holds
