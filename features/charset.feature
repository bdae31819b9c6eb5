@hardened @charset @flattening @reach:other-clients @capability:mcp
Feature: Any name gets a legal alias of its own

  @id:illegal-characters
  Scenario Outline: Two names differ only in <character>
    Given the client declares:
      | as    | namespace  | name    |
      | odd   | mcp__notes | <odd>   |
      | plain | mcp__notes | <plain> |
    And the history holds a call to odd
    When the model calls odd and plain
    Then the upstream sees that earlier call as odd
    And the client dispatches to odd and plain

    Examples:
      | character              | odd       | plain     |
      | a dot                  | page.read | page_read |
      | a space                | page read | page_read |
      | a letter outside ASCII | résumé    | r_sum_    |

  @id:leading-underscore
  Scenario: A flat name begins with an underscore
    Given the client declares:
      | as    | name   |
      | odd   | _reset |
      | plain | reset  |
    When the model calls odd
    Then the upstream is offered every tool
    And the client dispatches to odd
