@core @name-length @reach:occasional @capability:long-names
Feature: Every name sent upstream is legal
  That is 1 to 64 letters, digits, underscores and hyphens, the first a letter or
  a digit. One name past that fails the whole request.

  @id:spreadsheet @reach:everyday
  Scenario: A bundled plugin's tool is 69 bytes once joined
    Given the client declares:
      | as     | namespace                     | name                                   | schema            |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range | {"type":"object"} |
    When the model calls sheets
    Then the client dispatches to sheets

  @id:joined
  Scenario Outline: Namespace and name join to <bytes> bytes
    Given the client declares:
      | as   | namespace   | name   |
      | tool | mcp__limits | <name> |
    When the model calls tool
    Then the client dispatches to tool

    Examples:
      | bytes | name                                                 |
      | 63    | export_table_with_all_its_rows_and_columns_in_thes   |
      | 64    | export_table_with_all_its_rows_and_columns_in_the_o  |
      | 65    | export_table_with_all_its_rows_and_columns_in_the_or |

  @id:flat @flattening @reach:other-clients
  Scenario Outline: A flat name has <bytes> bytes
    Given the client declares:
      | as   | name   |
      | tool | <name> |
    When the model calls tool
    Then the client dispatches to tool

    Examples:
      | bytes | name                                                                                                 |
      | 64    | export_report_with_all_its_rows_and_columns_in_the_order_of_thes                                     |
      | 65    | export_report_with_all_its_rows_and_columns_in_the_order_of_the_s                                    |
      | 100   | export_report_with_all_its_rows_and_columns_in_the_order_of_the_sheet_and_the_notes_that_belong_to_t |

  @id:long-child
  Scenario: A child's own name has 120 bytes, the most that Codex sends
    Given the client declares:
      | as   | namespace | name                                                                                                                     |
      | tool | mcp__x    | summarise_the_quarterly_figures_with_all_its_rows_and_columns_in_the_order_of_the_sheet_and_the_notes_that_belong_to_the |
    When the model calls tool
    Then the client dispatches to tool

  @id:three-of-42
  Scenario: Three of 42 tools are too long
    Given the client declares 39 ordinary tools
    And the client also declares:
      | as      | namespace                               | name                                     |
      | execute | mcp__codex_apps__codex_document_control | _execute_document_command                |
      | schemas | mcp__codex_apps__codex_document_control | _get_document_tool_schemas               |
      | confirm | mcp__openai_api_key_local_confirmation  | confirm_openai_api_key_local_destination |
    When the model calls schemas
    Then the upstream is offered every tool
    And the client dispatches to schemas

  @id:in-additional-tools
  Scenario: A long tool is declared in an additional_tools item
    Given an additional_tools item declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls sheets
    Then the client dispatches to sheets

  @id:in-search-output
  Scenario: A long tool is found by a search
    Given a tool search finds:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls sheets
    Then the client dispatches to sheets

  @id:custom-tool @reach:other-clients
  Scenario: A long tool is a custom one
    Given the client declares:
      | as      | namespace                     | name                                  | kind   |
      | formula | mcp__codex_apps__spreadsheets | evaluate_formula_in_spreadsheet_range | custom |
    When the model calls formula
    Then the client dispatches to formula

  @id:in-history @flattening @reach:everyday
  Scenario: The history holds a long name that is no longer declared
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    And the history holds a call to "get_cell_values_from_spreadsheet_range" in "mcp__codex_apps__spreadsheets"
    When the model calls read
    Then the client dispatches to read
    But the request may be refused

  @id:in-choice @flattening @reach:other-clients
  Scenario: The choice names a long flat tool
    Given the client declares:
      | as     | name                                                                                                 |
      | shell  | exec_command                                                                                         |
      | report | export_report_with_all_its_rows_and_columns_in_the_order_of_the_sheet_and_the_notes_that_belong_to_t |
    And the client chooses report
    When the model calls report
    Then the upstream sees the choice as report
    And the client dispatches to report

  @hardened @id:in-a-prompt @flattening @reach:occasional
  Scenario: A translator that lists the tools in a prompt of its own lists their aliases
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    When the model calls sheets
    Then the client dispatches to sheets
