@core @hazard-4 @flattening @reach:occasional @capability:mcp
Feature: A name that no declaration backs stays unresolved
  It must reach the upstream as no declared tool's alias, or be refused.

  Background:
    Given the client declares:
      | as   | namespace  | name        |
      | read | mcp__files | read_file   |
      | plan |            | update_plan |

  @id:history
  Scenario Outline: The history holds <call> to a name that is <case>
    Given the history holds <call> to <name>
    When the model calls read
    Then the upstream sees that earlier call unresolved
    And the client dispatches to read
    But the request may be refused

    Examples:
      | case                      | call          | name                         |
      | in an unknown namespace   | a call        | "read_file" in "mcp__gone"   |
      | flat but in a namespace   | a call        | "update_plan" in "mcp__gone" |
      | custom and in a namespace | a custom call | "update_plan" in "mcp__gone" |
      | removed                   | a call        | "read_files" in "mcp__files" |

  @id:choice @reach:other-clients
  Scenario Outline: The choice names a tool that is <case>
    Given the client chooses <name>
    When the model obeys the choice
    Then the upstream sees the choice unresolved
    But the request may be refused

    Examples:
      | case                    | name                         |
      | in an unknown namespace | "read_file" in "mcp__gone"   |
      | removed                 | "read_files" in "mcp__files" |

  Rule: Nor is it cut down to a long tool's alias

    Background:
      Given the client also declares:
        | as     | namespace                     | name                                   |
        | sheets | mcp__codex_apps__spreadsheets | get_cell_values_from_spreadsheet_range |

    @id:history-look-alike
    Scenario Outline: The history holds <call> whose name shares the long tool's <end>
      Given the history holds <call> to <name>
      When the model calls read
      Then the upstream sees that earlier call unresolved
      And the client dispatches to read
      But the request may be refused

      Examples:
        | end          | call          | name                                                                         |
        | tail         | a call        | "get_cell_values_from_spreadsheet_range" in "old__codex_apps__spreadsheets"  |
        | head         | a call        | "get_cell_values_from_spreadsheet_ranges" in "mcp__codex_apps__spreadsheets" |
        | tail, flat   | a call        | "old__codex_apps__spreadsheets__get_cell_values_from_spreadsheet_range"      |
        | head, flat   | a call        | "mcp__codex_apps__spreadsheets__get_cell_values_from_spreadsheet__archive"   |
        | tail, custom | a custom call | "get_cell_values_from_spreadsheet_range" in "old__codex_apps__spreadsheets"  |
        | head, custom | a custom call | "get_cell_values_from_spreadsheet_ranges" in "mcp__codex_apps__spreadsheets" |

    @id:choice-look-alike @reach:other-clients
    Scenario Outline: The choice shares the long tool's <end>
      Given the client chooses <name>
      When the model obeys the choice
      Then the upstream sees the choice unresolved
      But the request may be refused

      Examples:
        | end  | name                                                                       |
        | tail | "old__codex_apps__spreadsheets__get_cell_values_from_spreadsheet_range"    |
        | head | "mcp__codex_apps__spreadsheets__get_cell_values_from_spreadsheet__archive" |

    @id:learned @hardened
    Scenario Outline: The history holds a call to a name that <case> a long tool's alias
      Given a first request has revealed the alias of sheets
      And the history holds a call to <name>
      When the model calls read
      Then the upstream sees that earlier call unresolved
      But the request may be refused

      Examples:
        | case        | name                               |
        | ends in     | "{alias of sheets}" in "mcp__gone" |
        | begins with | "{alias of sheets}_archive"        |

    @id:removed-tool-named-like-an-alias @hardened
    Scenario: The history holds a call to a removed flat tool that is named like an alias
      Given a first request has revealed the alias of sheets
      And the history holds a call to "{alias of sheets}"
      When the model calls read
      Then the upstream sees that earlier call as sheets or unresolved
      But the request may be refused
