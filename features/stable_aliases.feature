@hardened @stable-aliases @flattening @reach:other-clients @capability:mcp
Feature: An alias survives other tools coming and going, so prompt caches hold

  Background:
    Given the client declares:
      | as   | namespace                                                                | name                                                             |
      | read | mcp__files                                                               | read_file                                                        |
      | east | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | west | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    And a first request has revealed the aliases of read, east and west

  @id:reordered
  Scenario: The tools are declared in another order
    Given the client now declares:
      | as   | namespace                                                                | name                                                             |
      | west | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | east | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | read | mcp__files                                                               | read_file                                                        |
    When the model calls west
    Then the aliases of read, east and west are unchanged

  @id:added
  Scenario: Unrelated tools are added in front
    Given the client now declares:
      | as     | namespace                                                                | name                                                             |
      | query  | mcp__db                                                                  | run_query                                                        |
      | sheets | mcp__codex_apps__spreadsheets                                            | get_cell_values_from_spreadsheet_range                           |
      | read   | mcp__files                                                               | read_file                                                        |
      | east   | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | west   | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    When the model calls west
    Then the aliases of read, east and west are unchanged
