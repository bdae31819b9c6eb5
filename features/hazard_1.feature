@core @hazard-1 @reach:other-clients @capability:long-names
Feature: Tools, history, choice and the reply agree on one alias

  @id:replayed-call @reach:occasional
  Scenario Outline: A call to a <tool> tool is replayed
    Given the client declares:
      | as    | namespace   | name         | kind     |
      | shell |             | exec_command | function |
      | tool  | <namespace> | <name>       | <kind>   |
    And the history holds a call to tool
    When the model calls tool
    Then the upstream sees that earlier call as tool
    And the client dispatches to tool

    Examples:
      | tool         | kind     | namespace                     | name                                   |
      | short        | function | mcp__files                    | read_file                              |
      | long         | function | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |

    @reach:other-clients
    Examples:
      | tool         | kind     | namespace                     | name                                   |
      | short custom | custom   | mcp__repl                     | run_script                             |
      | long custom  | custom   | mcp__codex_apps__spreadsheets | evaluate_formula_in_spreadsheet_range  |

  @id:replayed-long-flat-call @flattening
  Scenario: A call to a long flat tool is replayed
    Given the client declares:
      | as     | name                                                                                                 |
      | report | export_report_with_all_its_rows_and_columns_in_the_order_of_the_sheet_and_the_notes_that_belong_to_t |
    And the history holds a call to report
    When the model calls report
    Then the upstream sees that earlier call as report
    And the client dispatches to report

  @id:replayed-call-after-collision @reach:occasional
  Scenario: A call is replayed to the second of two tools that are cut alike
    Given the client declares:
      | as     | namespace                                                     | name                                                         |
      | first  | mcp__alpha_team                                               | fetch_summary_with_all_its_rows_and_columns_in_the_order_ofs |
      | second | mcp__bravo_team                                               | fetch_summary_with_all_its_rows_and_columns_in_the_order_ofs |
      | third  | mcp__quarterly_planning_and_forecasting_workspace_of_the_team | read_first                                                   |
      | fourth | mcp__quarterly_planning_and_forecasting_workspace_of_the_team | read_second                                                  |
    And the history holds a call to fourth
    And the history holds a call to second
    When the model calls second
    Then the upstream sees that earlier call as second
    And the client dispatches to second

  @id:chosen-flat-tool
  Scenario: The choice names a flat tool
    Given the client declares:
      | as    | namespace  | name         |
      | read  | mcp__files | read_file    |
      | shell |            | exec_command |
    And the client chooses shell
    When the model calls shell
    Then the upstream sees the choice as shell
    And the client dispatches to shell

  @id:chosen-custom-tool
  Scenario: The choice names a custom tool
    Given the client declares:
      | as     | name         | kind     |
      | shell  | exec_command | function |
      | script | run_script   | custom   |
    And the client chooses script
    When the model calls script
    Then the upstream sees the choice as script
    And the client dispatches to script

  @id:chosen-namespaced-tool @flattening
  Scenario Outline: The choice names a <length> namespaced tool
    The API has no official form for this, so a translator may refuse it.

    Given the client declares:
      | as    | namespace   | name   |
      | other | mcp__other  | <name> |
      | tool  | <namespace> | <name> |
    And the client chooses tool
    When the model calls tool
    Then the upstream sees the choice as tool
    And the client dispatches to tool
    But the request may be refused

    Examples:
      | length | namespace                     | name                                   |
      | short  | mcp__files                    | read_file                              |
      | long   | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |

  @id:required-choice
  Scenario: The choice requires some call
    Given the client declares:
      | as    | namespace  | name       |
      | read  | mcp__files | read_file  |
      | write | mcp__files | write_file |
    And the choice is required
    When the model calls write
    Then the client dispatches to write

  @id:no-call-allowed
  Scenario: The choice forbids any call
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the choice is none
    When the model answers in text
    Then the client dispatches to nothing

  @id:free-choice @reach:occasional
  Scenario: The choice is left to the model
    Given the client declares:
      | as    | namespace  | name       |
      | read  | mcp__files | read_file  |
      | write | mcp__files | write_file |
    And the choice is auto
    When the model calls write
    Then the client dispatches to write

  @id:equal-requests
  Scenario: The same request is sent six times
    Names that follow the order of a hash table can stay the same by chance, so
    many tools clash and the request is repeated often.

    Given the client declares:
      | as     | namespace                                                                  | name                                                             |
      | read   | mcp__files                                                                 | read_file                                                        |
      | sheets | mcp__codex_apps__spreadsheets                                              | get_cell_values_from_spreadsheet_range                           |
      | east   | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east   | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | west   | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west   | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | north  | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_north  | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | south  | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_south  | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | inland | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_inland | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | abroad | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_abroad | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    When the model calls read
    And the model calls east
    And the model calls west
    And the model calls north
    And the model calls south
    And the model calls sheets
    Then the client dispatches to sheets

  @id:replayed-beside-its-joined-name @flattening
  Scenario: The history holds a tool under its joined name, and under its own
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the history holds a call to "mcp__files__read_file"
    And the history holds a call to read
    When the model calls read
    Then the upstream sees that earlier call as read
    And the client dispatches to read
    Given the client chooses read
    When the model obeys the choice
    Then the upstream sees the choice as read
    But the request may be refused

  @id:replayed-custom-namesake
  Scenario: A call is replayed to the second of two custom tools of one name
    Given the client declares:
      | as   | namespace      | name | kind   |
      | node | mcp__node_repl | js   | custom |
      | cua  | mcp__cua_repl  | js   | custom |
    And the history holds a call to cua
    When the model answers in text
    Then the upstream sees that earlier call as cua

  @id:replayed-custom-from-additional-tools
  Scenario: A call is replayed to a custom tool of an additional_tools item
    Given an additional_tools item declares:
      | as     | namespace | name       | kind   |
      | script | mcp__repl | run_script | custom |
    And the history holds a call to script
    When the model answers in text
    Then the upstream sees that earlier call as script

  @id:chosen-flat-namesake
  Scenario: The choice names a flat tool, and a child has the same name
    Given the client declares:
      | as    | namespace  | name |
      | child | mcp__files | read |
      | flat  |            | read |
    And the client chooses flat
    When the model obeys the choice
    Then the upstream sees the choice as flat
    And the client dispatches to flat

  @id:chosen-child-namesake
  Scenario: The choice names a child, and a flat tool has the same name
    Given the client declares:
      | as    | namespace  | name |
      | flat  |            | read |
      | child | mcp__files | read |
    And the client chooses child
    When the model obeys the choice
    Then the upstream sees the choice as child
    But the request may be refused
