@core @hazard-2 @reach:other-clients @capability:long-names
Feature: Tools that shortening or joining makes alike stay distinct

  @id:cut-alike @reach:occasional
  Scenario Outline: Two tools share <part>
    Given the client declares:
      | as  | namespace         | name         |
      | one | <one's namespace> | <one's name> |
      | two | <two's namespace> | <two's name> |
    When the model calls one
    Then the upstream is offered every tool
    And the client dispatches to one
    When the model calls two
    Then the client dispatches to two

    Examples:
      | part               | one's namespace                                                          | one's name                                                             | two's namespace                                                          | two's name                                                             |
      | tail and name      | mcp__alpha_team                                                          | fetch_summary_with_all_its_rows_and_columns_in_the_order_ofs           | mcp__bravo_team                                                          | fetch_summary_with_all_its_rows_and_columns_in_the_order_ofs           |
      | tail and namespace | mcp__docs                                                                | draft_fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes | mcp__docs                                                                | final_fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | head               | mcp__quarterly_planning_and_forecasting_workspace_of_the_team            | read_first                                                             | mcp__quarterly_planning_and_forecasting_workspace_of_the_team            | read_second                                                            |

    @reach:other-clients
    Examples:
      | part               | one's namespace                                                          | one's name                                                             | two's namespace                                                          | two's name                                                             |
      | head and tail      | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes       | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes       |

  @id:three-cut-alike
  Scenario: Three tools share their head and their tail
    Given the client declares:
      | as    | namespace                                                                 | name                                                             |
      | east  | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east  | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | west  | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west  | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | north | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_north | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    When the model calls north
    Then the upstream is offered every tool
    And the client dispatches to north

  @id:cut-alike-across-lists
  Scenario: Tools that share their head and their tail are declared in different places
    Given the client declares:
      | as   | namespace                                                                | name                                                             |
      | east | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_east | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    And an additional_tools item declares:
      | as   | namespace                                                                | name                                                             |
      | west | mcp__quarterly_planning_and_forecasting_workspace_of_the_whole_team_west | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
    When the model calls west
    Then the upstream is offered every tool
    And the client dispatches to west

  @id:cut-lands-on @reach:occasional
  Scenario Outline: The last 64 bytes begin with <start>
    Given the client declares:
      | as   | namespace    | name   |
      | tool | mcp__reports | <name> |
    When the model calls tool
    Then the client dispatches to tool

    Examples:
      | start         | name                                                                |
      | the separator | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_th      |

    @reach:other-clients
    Examples:
      | start         | name                                                                |
      | a hyphen      | pdf-fetch_summary_with_all_its_rows_and_columns_in_the_order_of_the |

  @id:any-cut-lands-on-a-separator
  Scenario: Two names are mostly separators, wherever they are cut for a suffix
    Given the client declares:
      | as  | namespace  | name                                                                     |
      | one | mcp__alpha | fetch_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-summary |
      | two | mcp__bravo | fetch_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-_-summary |
    When the model calls two
    Then the upstream is offered every tool
    And the client dispatches to two

  @id:declared-twice @flattening
  Scenario Outline: One <tool> tool is declared in tools and again in additional_tools
    Given the client declares:
      | as   | namespace   | name   |
      | tool | <namespace> | <name> |
    And an additional_tools item declares:
      | as   | namespace   | name   |
      | tool | <namespace> | <name> |
    And the history holds a call to tool
    When the model calls tool
    Then the upstream sees that earlier call as tool
    And the client dispatches to tool

    Examples:
      | tool | namespace                     | name                                   |
      | flat |                               | update_plan                            |
      | long | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |

  @id:flat-before-child
  Scenario: A flat tool comes before a child that joins to its name
    Given the client declares:
      | as    | namespace  | name             |
      | flat  |            | mcp__files__read |
      | child | mcp__files | read             |
    And the history holds a call to flat
    When the model calls flat
    Then the upstream sees that earlier call as flat
    And the client dispatches to flat

  @id:child-before-flat
  Scenario: A child comes before a flat tool that has its joined name
    Given the client declares:
      | as    | namespace  | name             |
      | child | mcp__files | read             |
      | flat  |            | mcp__files__read |
    And the history holds a call to child
    When the model calls child
    Then the upstream sees that earlier call as child
    And the client dispatches to child

  @id:joined-alike @reach:occasional
  Scenario: Two namespaced tools join to the same name
    Given the client declares:
      | as  | namespace | name |
      | one | mcp__a    | b__c |
      | two | mcp__a__b | c    |
    When the model calls one
    Then the upstream is offered every tool
    And the client dispatches to one
    But the request may be refused
    When the model calls two
    Then the client dispatches to two
    But the request may be refused
