@codex @custom-tools @reach:other-clients @capability:apply-patch
Feature: A custom tool's call returns as a custom call, with its raw input

  @id:apply-patch @reach:everyday
  Scenario Outline: apply_patch is declared <where>
    Given the client declares:
      | as    | namespace   | name        | kind   |
      | patch | <namespace> | apply_patch | custom |
    When the model calls patch with:
      """
      *** Begin Patch
      *** Add File: notes.txt
      +a "quoted" word, a back\slash, a	tab and é
      +```go
      +fmt.Printf("%v\n", []int{1, 2,})
      +```
      *** End Patch
      """
    Then the client dispatches to patch
    Given the conversation goes on
    When the model answers in text
    Then the upstream sees that earlier call as patch

    Examples:
      | where        | namespace |
      | flat         |           |

    @reach:occasional
    Examples:
      | where        | namespace |
      | in functions | functions |

  @id:input-is-json
  Scenario: The raw input happens to be JSON with an input member
    Given the client declares:
      | as     | name       | kind   |
      | script | run_script | custom |
    When the model calls script with:
      """
      {"input": "not a wrapper"}
      """
    Then the client dispatches to script

  @id:input-keeps-its-white-space
  Scenario: The raw input begins with an indent and ends with a line break
    Given the client declares:
      | as     | name       | kind   |
      | script | run_script | custom |
    When the model calls script with:
      """
        indented line

      """
    Then the client dispatches to script

  @id:replayed-without-functions
  Scenario: A built-in tool is declared in functions and replayed without it
    Given the client declares:
      | as    | namespace  | name | kind     |
      | exec  | functions  | exec | custom   |
      | other | mcp__shell | exec | function |
    And the history holds a call to "exec"
    When the model calls other
    Then the upstream sees that earlier call as exec or unresolved
    And the client dispatches to other
    But the request may be refused

  @hardened @id:replayed-ids @style:responses @style:responses-flat
  Scenario: A custom call and its result keep no id that does not fit their type
    Given the client declares:
      | as     | name       | kind   |
      | script | run_script | custom |
    And the history holds a custom call to script
    When the model answers in text
    Then every rule holds
