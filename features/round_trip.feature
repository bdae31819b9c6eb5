@core @round-trip @reach:everyday @capability:mcp
Feature: A declared tool is offered, and its call comes back as declared

  @id:flat-function @capability:shell
  Scenario: A flat function
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    When the model calls shell
    Then the upstream is offered every tool
    And the client dispatches to shell

  @id:namespaced-function
  Scenario: A function in a namespace, among others
    Given the client declares:
      | as    | namespace  | name         |
      | shell |            | exec_command |
      | read  | mcp__files | read_file    |
      | write | mcp__files | write_file   |
      | query | mcp__db    | run_query    |
    When the model calls write
    Then the upstream is offered every tool
    And the client dispatches to write

  @id:same-child-twice
  Scenario: Two namespaces have a child of the same name
    Given the client declares:
      | as    | namespace  | name | schema                                                                              |
      | alpha | mcp__alpha | read |                                                                                     |
      | beta  | mcp__beta  | read | {"type":"object","properties":{"text":{"type":"string"},"page":{"type":"integer"}}} |
    When the model calls alpha
    Then the client dispatches to alpha
    When the model calls beta
    Then the client dispatches to beta

  @id:custom-tool @reach:other-clients @capability:apply-patch
  Scenario Outline: A custom tool, <where>
    Given the client declares:
      | as     | namespace   | name       | kind   |
      | script | <namespace> | run_script | custom |
    When the model calls script
    Then the upstream is offered every tool
    And the client dispatches to script

    Examples:
      | where      | namespace |
      | flat       |           |
      | namespaced | mcp__repl |

  @id:additional-tools @reach:other-clients @capability:code-mode
  Scenario: Tools are declared in an additional_tools item too
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    And an additional_tools item declares:
      | as     | namespace  | name        | kind     |
      | plan   |            | update_plan | function |
      | read   | mcp__files | read_file   | function |
      | script | mcp__repl  | run_script  | custom   |
    When the model calls read
    Then the upstream is offered every tool
    And the client dispatches to read
    When the model calls script
    Then the client dispatches to script

  @id:namespace-ends-in-separator @reach:occasional
  Scenario: A namespace ends in two underscores, as up to Codex 0.134
    Given the client declares:
      | as   | namespace    | name      |
      | read | mcp__files__ | read_file |
    And the history holds a call to read
    When the model calls read
    Then the upstream sees that earlier call as read
    And the client dispatches to read

  @id:description-and-schema
  Scenario: A tool keeps its description and its schema
    Given the client declares:
      | as   | namespace   | name | description                                                       |
      | find | mcp__issues | find | Finds issues by state and label. Returns at most "limit" of them. |
    And the schema of find is:
      """json
      {
        "type": "object",
        "properties": {
          "text": {"type": "string", "description": "Words to look for."},
          "state": {"type": "string", "enum": ["open", "closed"]},
          "labels": {"type": "array", "items": {"type": "object", "properties": {"any": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}}}}},
          "page": {"type": "object", "properties": {"limit": {"type": "integer"}}, "required": ["limit"]}
        },
        "required": ["text"]
      }
      """
    When the model calls find
    Then the upstream is offered every tool
    And the client dispatches to find

  @id:foreign-call-id @reach:occasional
  Scenario: The provider's call id is long, and not in OpenAI's form
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    When the model makes these calls:
      | tool | id bytes |
      | read | 60       |
    Then the client dispatches to read

  @id:arguments-byte-for-byte
  Scenario: Arguments keep their spacing, escapes, order and numbers
    Given the client declares:
      | as    | namespace  | name       | schema                                                                              |
      | write | mcp__files | write_file | {"type":"object","properties":{"text":{"type":"string"},"scale":{"type":"number"}}} |
    When the model calls write with:
      """
      { "text" : "caf\u00e9 é 日本 <a> & \"b\" \\ \/ \n",  "scale": 1.50 }

      """
    Then the client dispatches to write

  @id:arguments-hold-an-alias @reach:occasional
  Scenario: Arguments mention the tool's own alias
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |
    When the model calls read with:
      """
      {"text":"{alias of read} and mcp__files__read_file, as in {\"name\":\"{alias of read}\"}"}
      """
    Then the client dispatches to read

  @id:namesakes-of-two-kinds @reach:other-clients
  Scenario: A function and a custom tool have the same name
    Given the client declares:
      | as     | namespace | name | kind     |
      | flat   |           | run  | function |
      | script | mcp__repl | run  | custom   |
    When the model calls flat
    Then the client dispatches to flat
    When the model calls script
    Then the client dispatches to script
