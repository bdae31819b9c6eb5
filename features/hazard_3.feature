@core @hazard-3 @flattening @reach:other-clients @capability:long-names
Feature: A shortened name never displaces a short original

  @id:flat-tool-named-like-an-alias
  Scenario: A flat tool is named exactly like a long tool's alias
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And the client also declares twin, a flat tool named like that alias
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin
    When the model calls sheets
    Then the client dispatches to sheets

  @id:flat-tool-declared-first
  Scenario: The flat tool is declared before the long one
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And the client now declares:
      | as     | namespace                     | name                                   |
      | twin   |                               | {alias of sheets}                      |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And the history holds a call to sheets
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin
    When the model calls sheets
    Then the client dispatches to sheets

  @id:flat-tool-chosen
  Scenario: The choice names the flat tool
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And the client also declares twin, a flat tool named like that alias
    And the client chooses twin
    When the model calls twin
    Then the upstream sees the choice as twin
    And the client dispatches to twin

  @id:flat-tool-chosen-and-declared-first
  Scenario: The choice names the flat tool, which is declared before the long one
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And the client now declares:
      | as     | namespace                     | name                                   |
      | twin   |                               | {alias of sheets}                      |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And the client chooses twin
    When the model calls twin
    Then the upstream sees the choice as twin
    And the client dispatches to twin

  @id:custom-tool-added-later
  Scenario: The flat tool is a custom one, in an additional_tools item
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And an additional_tools item declares:
      | as   | name              | kind   |
      | twin | {alias of sheets} | custom |
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin

  @id:child-joins-to-a-cut @reach:occasional
  Scenario Outline: A child's joined name is the long tool's <end> 64 bytes
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
      | twin   | <namespace>                   | <name>                                 |
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin

    Examples:
      | end   | namespace                     | name                                   |
      | last  | codex_apps__spreadsheets      | get_cell_values_from_spreadsheet_range |
      | first | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_      |

  @id:flat-tool-named-like-a-suffixed-alias
  Scenario: A flat tool is named like the alias that a collision brought about
    Given the client declares:
      | as   | namespace                                                                | name                                                             |
      | east | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | west | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    And a first request has revealed the alias of west
    And the client also declares twin, a flat tool named like that alias
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin

  @id:flat-tool-named-like-a-cut
  Scenario Outline: A flat tool is named like the long tool's <end> 64 bytes
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
      | twin   |                               | <name>                                 |
    And the history holds a call to twin
    When the model calls twin
    Then the upstream sees that earlier call as twin
    And the client dispatches to twin
    Given the client now declares:
      | as     | namespace                     | name                                   |
      | twin   |                               | <name>                                 |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls sheets
    Then the upstream sees that earlier call as twin
    And the client dispatches to sheets

    Examples:
      | end   | name                                                             |
      | last  | codex_apps__spreadsheets__get_cell_values_from_spreadsheet_range |
      | first | mcp__codex_apps__spreadsheets__get_cell_values_from_spreadsheet_ |
