@core @hazard-5 @flattening @reach:occasional @capability:mcp
Feature: A bare local name goes to its only owner, or nowhere
  Older histories and other clients leave the namespace out.

  @id:only-owner
  Scenario: One tool has the name
    Given the client declares:
      | as    | namespace  | name       |
      | write | mcp__files | write_file |
      | read  | mcp__files | read_file  |
    And the history holds a call to "read_file"
    When the model calls write
    Then the upstream sees that earlier call as read or unresolved
    And the client dispatches to write

  @id:long-tool-cut-down-to-it @reach:other-clients
  Scenario Outline: A long tool's <part> is another tool's local name
    Given the client declares:
      | as    | namespace        | name         |
      | long  | <long namespace> | <long name>  |
      | owner | mcp__owner       | <local name> |
    And the history holds a call to "<local name>"
    When the model calls owner
    Then the upstream sees that earlier call as owner or unresolved
    And the client dispatches to owner
    Given the client now declares:
      | as    | namespace        | name         |
      | owner | mcp__owner       | <local name> |
      | long  | <long namespace> | <long name>  |
    When the model calls long
    Then the upstream sees that earlier call as owner or unresolved
    And the client dispatches to long
    Given the client chooses "<local name>"
    When the model obeys the choice
    Then the upstream sees the choice as owner or unresolved
    But the request may be refused

    Examples:
      | part          | long namespace | long name                                                            | local name                                                       |
      | tail          | mcp__long      | pdf_fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |
      | stripped tail | mcp__long      | pdf__fetch_summary_with_all_its_rows_and_columns_in_the_order_of_th  | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_th   |
      | head          | reports        | fetch_summary_with_all_its_rows_and_columns_in_the_orde_v2           | reports__fetch_summary_with_all_its_rows_and_columns_in_the_orde |

  @id:several-owners
  Scenario Outline: Two namespaces have a child of <size>
    Given the client declares:
      | as   | namespace      | name   |
      | node | mcp__node_repl | <name> |
      | cua  | mcp__cua_repl  | <name> |
    And the history holds a call to "<name>"
    When the model calls cua
    Then the upstream sees that earlier call unresolved
    And the client dispatches to cua
    But the request may be refused

    Examples:
      | size     | name                                                             |
      | 2 bytes  | js                                                               |
      | 64 bytes | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |

  @id:shared-name-chosen @reach:other-clients
  Scenario Outline: The choice is a shared local name of <size>
    Given the client declares:
      | as   | namespace      | name   |
      | node | mcp__node_repl | <name> |
      | cua  | mcp__cua_repl  | <name> |
    And the client chooses "<name>"
    When the model obeys the choice
    Then the upstream sees the choice unresolved
    But the request may be refused

    Examples:
      | size     | name                                                             |
      | 2 bytes  | js                                                               |
      | 64 bytes | fetch_summary_with_all_its_rows_and_columns_in_the_order_of_thes |

  @id:shared-name-returned
  Scenario: The model calls a shared local name
    Unless the translator offered one of them under that very name, neither may run.

    Given the client declares:
      | as   | namespace      | name |
      | node | mcp__node_repl | js   |
      | cua  | mcp__cua_repl  | js   |
    When the model calls the name "js"
    Then every rule holds

  @id:local-name-is-an-alias @hardened
  Scenario: A child is named exactly like a long tool's alias
    Given the client declares:
      | as     | namespace                     | name                                   |
      | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |
    And a first request has revealed the alias of sheets
    And the client also declares:
      | as    | namespace  | name              |
      | owner | mcp__owner | {alias of sheets} |
    And the history holds a call to "{alias of sheets}"
    When the model calls owner
    Then the client dispatches to owner
    But the request may be refused

  @id:several-custom-owners @reach:other-clients
  Scenario: Two namespaces have a custom child of one name
    Given the client declares:
      | as   | namespace      | name | kind   |
      | node | mcp__node_repl | js   | custom |
      | cua  | mcp__cua_repl  | js   | custom |
    And the history holds a custom call to "js"
    When the model answers in text
    Then the upstream sees that earlier call unresolved
    But the request may be refused

  @id:owner-merged-away @reach:other-clients
  Scenario: One of two owners has a flat tool's name once joined
    It may be merged into that tool, but the local name is still not the other's alone.

    Given the client declares:
      | as   | namespace      | name               |
      | flat |                | mcp__node_repl__js |
      | node | mcp__node_repl | js                 |
      | cua  | mcp__cua_repl  | js                 |
    And the history holds a call to "js"
    When the model calls cua
    Then the upstream sees that earlier call unresolved
    But the request may be refused
