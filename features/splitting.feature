@codex @splitting @reach:occasional @capability:mcp
Feature: A name is never split on its underscores

  @id:flat-name-with-separator @reach:other-clients
  Scenario: A flat tool has two underscores in its name
    Given the client declares:
      | as     | namespace | name             |
      | create |           | calendar__create |
      | list   | calendar  | list             |
    When the model calls create
    Then the client dispatches to create

  @id:separator-inside
  Scenario Outline: There are more underscores <where>
    Given the client declares:
      | as   | namespace   | name   |
      | tool | <namespace> | <name> |
    When the model calls tool
    Then the client dispatches to tool

    Examples:
      | where        | namespace               | name                                    |
      | at the joint | mcp__codex_apps__github | _remove_reaction_from_pr_review_comment |
      | in the child | mcp__hub                | notes__list                             |

  @id:same-children-twice
  Scenario: Two servers have the same children
    Given the client declares:
      | as   | namespace      | name     |
      | node | mcp__node_repl | js       |
      |      | mcp__node_repl | js_reset |
      | cua  | mcp__cua_repl  | js       |
      |      | mcp__cua_repl  | js_reset |
    When the model calls cua and node
    Then the upstream is offered every tool
    And the client dispatches to cua and node

  # https://github.com/MetaFARS/codex-relay/pull/21
  @id:flat-name-with-hyphen @reach:other-clients
  Scenario: A flat tool has a hyphen in its name
    Given the client declares:
      | as     | namespace | name            |
      | create |           | calendar-create |
      | list   | calendar  | list            |
    When the model calls create
    Then the client dispatches to create
