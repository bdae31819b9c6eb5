@codex @tool-count @reach:occasional @capability:mcp
Feature: Too many tools end in an error, never in a silent trim

  @id:more-than-any-limit
  Scenario: The client declares more tools than any provider with a limit takes
    Given the client declares 359 ordinary tools
    And the client also declares:
      | as   | namespace | name      |
      | last | mcp__zeta | last_tool |
    When the model calls last
    Then the upstream is offered every tool
    And the client dispatches to last
    But the request may be refused

  @id:at-the-tightest-limit
  Scenario: The client declares 128 tools, which every provider takes
    Given the client declares 127 ordinary tools
    And the client also declares:
      | as   | namespace | name      |
      | last | mcp__zeta | last_tool |
    When the model calls last
    Then the upstream is offered every tool
    And the client dispatches to last
