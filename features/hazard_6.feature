@core @hazard-6 @flattening @reach:other-clients @capability:mcp
Feature: A joined name outranks a local name
  A name can be A's joined name and B's own. It goes to A or nowhere, never to B.

  @id:history
  Scenario Outline: The history holds such a name, a <length> one
    Given the client declares:
      | as | namespace | name             |
      | a  | alpha_ns  | <name>           |
      | b  | beta_ns   | alpha_ns__<name> |
    And the history holds a call to "alpha_ns__<name>"
    When the model calls b
    Then the upstream sees that earlier call as a or unresolved
    And the client dispatches to b
    Given the client now declares:
      | as | namespace | name             |
      | b  | beta_ns   | alpha_ns__<name> |
      | a  | alpha_ns  | <name>           |
    When the model calls a
    Then the upstream sees that earlier call as a or unresolved
    And the client dispatches to a

    Examples:
      | length | name                                                                   |
      | short  | read_record                                                            |
      | long   | read_record_with_all_its_rows_and_columns_in_the_order_of_the_sheet_an |

  @id:choice
  Scenario Outline: The choice is such a name, a <length> one
    Given the client declares:
      | as | namespace | name             |
      | b  | beta_ns   | alpha_ns__<name> |
      | a  | alpha_ns  | <name>           |
    And the client chooses "alpha_ns__<name>"
    When the model obeys the choice
    Then the upstream sees the choice as a or unresolved
    But the request may be refused

    Examples:
      | length | name                                                                   |
      | short  | read_record                                                            |
      | long   | read_record_with_all_its_rows_and_columns_in_the_order_of_the_sheet_an |

  @id:returned @reach:occasional
  Scenario: The model calls such a name
    Given the client declares:
      | as | namespace | name                  |
      | b  | beta_ns   | alpha_ns__read_record |
      | a  | alpha_ns  | read_record           |
    When the model calls the name "alpha_ns__read_record"
    Then every rule holds

  @id:child-named-like-an-alias @hardened @reach:occasional
  Scenario: B is named exactly like A's alias, and both are replayed and called
    Given the client declares:
      | as | namespace | name                                                                   |
      | a  | alpha_ns  | read_record_with_all_its_rows_and_columns_in_the_order_of_the_sheet_an |
    And a first request has revealed the alias of a
    And the client now declares:
      | as | namespace | name                                                                   |
      | b  | beta_ns   | {alias of a}                                                           |
      | a  | alpha_ns  | read_record_with_all_its_rows_and_columns_in_the_order_of_the_sheet_an |
    And the history holds a call to b
    And the history holds a call to "alpha_ns__read_record_with_all_its_rows_and_columns_in_the_order_of_the_sheet_an"
    When the model calls a
    Then the upstream sees that earlier call as a or unresolved
    And the client dispatches to a

  @id:custom-history
  Scenario: The history holds a custom call to such a name
    Given the client declares:
      | as | namespace | name                 | kind   |
      | a  | alpha_ns  | run_script           | custom |
      | b  | beta_ns   | alpha_ns__run_script | custom |
    And the history holds a custom call to "alpha_ns__run_script"
    When the model answers in text
    Then the upstream sees that earlier call as a or unresolved
