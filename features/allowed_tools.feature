@hardened @allowed-tools @reach:other-clients @capability:mcp
Feature: allowed_tools is converted and aliased, or refused

  @id:flat-tools
  Scenario: Two of three flat tools are allowed
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
      | plan  | update_plan  |
      | view  | view_image   |
    And the client allows only plan and view
    When the model calls view
    Then the client dispatches to view
    But the request may be refused

  @id:renamed-tools @flattening
  Scenario: The allowed tools need aliases
    Given the client declares:
      | as     | namespace  | name                                                                                                 |
      | shell  |            | exec_command                                                                                         |
      | report |            | export_report_with_all_its_rows_and_columns_in_the_order_of_the_sheet_and_the_notes_that_belong_to_t |
      | read   | mcp__files | read_file                                                                                            |
    And the client allows only report and read
    When the model calls report
    Then the client dispatches to report
    But the request may be refused
