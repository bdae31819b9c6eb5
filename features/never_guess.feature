@core @never-guess @reach:occasional @capability:mcp
Feature: A returned name that matches nothing is never guessed at
  It passes through untouched, or the turn is refused.

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  @id:returned-name
  Scenario Outline: The model calls a name that is <case>
    When the model calls the name "<name>"
    Then the client dispatches to nothing
    But the request may be refused

    Examples:
      | case                          | name                       |
      | unknown and joined            | mcp__weather__get_forecast |
      | unknown in a known namespace  | mcp__files__delete_file    |
      | known in an unknown namespace | mcp__backup__read_file     |
      | nearly right                  | mcp__files__read_fil       |
      | in another letter case        | MCP__FILES__READ_FILE      |

  @id:returned-look-alike
  Scenario Outline: The model calls a name that shares a long tool's <end>
    Given the client also declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls the name "<name>"
    Then the client dispatches to nothing
    But the request may be refused

    Examples:
      | end  | name                                                                     |
      | tail | old__codex_apps__spreadsheets__get_cell_values_from_spreadsheet_range    |
      | head | mcp__codex_apps__spreadsheets__get_cell_values_from_spreadsheet__archive |
