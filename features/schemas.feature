@codex @schemas @reach:other-clients @capability:mcp
Feature: An awkward schema is accepted, with its meaning kept

  Background:
    Given the client declares:
      | as     | name              |
      | update | automation_update |

  @id:no-root-type
  Scenario: The root has no type
    Given the schema of update is:
      """json
      {"properties": {"text": {"type": "string"}, "paused": {"type": "boolean"}}, "required": ["text"]}
      """
    When the model calls update
    Then the client dispatches to update

  @id:root-one-of
  Scenario: The root is a oneOf over definitions
    Given the schema of update is:
      """json
      {
        "oneOf": [{"$ref": "#/$defs/rename"}, {"$ref": "#/$defs/pause"}],
        "$defs": {
          "rename": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
          "pause": {"type": "object", "properties": {"days": {"type": "integer"}}, "required": ["days"]}
        }
      }
      """
    When the model calls update
    Then the client dispatches to update

  @id:definitions
  Scenario: A property refers to a definition
    Given the schema of update is:
      """json
      {
        "type": "object",
        "properties": {"text": {"type": "string"}, "schedule": {"$ref": "#/$defs/schedule", "type": "object"}},
        "$defs": {"schedule": {"type": "object", "properties": {"every": {"type": "string", "enum": ["day", "week"]}}}}
      }
      """
    When the model calls update
    Then the client dispatches to update

  @id:cycle
  Scenario: A definition refers to itself
    Given the schema of update is:
      """json
      {
        "type": "object",
        "properties": {"text": {"type": "string"}, "step": {"$ref": "#/$defs/step"}},
        "$defs": {"step": {"type": "object", "properties": {"title": {"type": "string"}, "next": {"$ref": "#/$defs/step"}}}}
      }
      """
    When the model calls update
    Then the client dispatches to update

  @id:array-without-items
  Scenario: An array does not say what its items are
    Given the client declares:
      | as  | name     | schema                                                                             |
      | tag | add_tags | {"type":"object","properties":{"text":{"type":"string"},"tags":{"type":"array"}}} |
    When the model calls tag
    Then the client dispatches to tag

  @id:keywords-as-names
  Scenario: Properties are named like keywords, and one may be null
    Given the schema of update is:
      """json
      {
        "type": "object",
        "properties": {
          "text": {"type": "string"}, "type": {"type": "string", "enum": ["cron", "once"]}, "title": {"type": "string"},
          "format": {"type": "string"}, "default": {"type": "boolean"}, "pattern": {"type": "string"}, "required": {"type": "boolean"},
          "description": {"anyOf": [{"type": "string"}, {"type": "null"}]}, "properties": {"type": "object", "properties": {}}
        },
        "required": ["text", "title"]
      }
      """
    When the model calls update
    Then the client dispatches to update

  @id:of-an-mcp-server @reach:occasional
  Scenario Outline: An MCP tool has <what>
    Given the client now declares:
      | as   | namespace | name | schema                                                                |
      | file | mcp__bugs | file | {"type":"object","properties":{"text":{"type":"string"},<properties>}} |
    When the model calls file
    Then the client dispatches to file

    Examples:
      | what                      | properties                                                                                     |
      | a property named title    | "title":{"type":"string"},"format":{"type":"string"},"default":{"type":"boolean"}              |
      | a property of either form | "owner":{"anyOf":[{"type":"string"},{"type":"object","properties":{"id":{"type":"integer"}}}]} |

  @id:nested-model @reach:occasional
  Scenario: An MCP tool's property refers to a definition, as Pydantic writes it
    Given the client now declares:
      | as   | namespace | name |
      | file | mcp__bugs | file |
    And the schema of file is:
      """json
      {
        "type": "object",
        "properties": {"text": {"type": "string"}, "owner": {"$ref": "#/$defs/Owner"}},
        "$defs": {"Owner": {"type": "object", "properties": {"id": {"type": "integer"}}}}
      }
      """
    When the model calls file
    Then the client dispatches to file

  @id:no-parameters
  Scenario: A tool takes nothing, and is called with nothing
    Given the schema of update is:
      """json
      {"type": "object", "properties": {}, "required": [], "additionalProperties": false}
      """
    When the model calls update with:
      """
      {}
      """
    Then the client dispatches to update
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  # https://github.com/MetaFARS/codex-relay/issues/57
  @hardened @id:empty-arguments
  Scenario: The provider sends no arguments at all, and the call is replayed
    Given the schema of update is:
      """json
      {"type": "object", "properties": {}}
      """
    When the model calls update with:
      """
      ""
      """
    Then every rule holds
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:root-union @needs:schema-keyword
  Scenario Outline: The root is an object with <keyword>
    Given the client declares:
      | as   | namespace | name | schema                                                                                                                            |
      | find | mcp__docs | find | {"type":"object","properties":{"text":{"type":"string"},"id":{"type":"integer"}},"<keyword>":[{"required":["text"]},{"required":["id"]}]} |
    When the model calls find
    Then the client dispatches to find

    Examples:
      | keyword |
      | anyOf   |
      | allOf   |

  # Seen: https://github.com/lidge-jun/opencodex/issues/85
  @id:cut-down @style:gemini
  Scenario Outline: A schema has <what>, which Gemini's own type of schema lacks
    Given the client declares:
      | as   | namespace | name | schema                                                                                           |
      | file | mcp__bugs | file | {"type":"object","properties":{"text":{"type":"string"},"more":<property>},"required":["text"]} |
    When the model calls file
    Then the client dispatches to file

    @reach:occasional
    Examples:
      | what            | property                                                                             |
      | a closed object | {"type":"object","properties":{"id":{"type":"string"}},"additionalProperties":false} |
      | a Codex keyword | {"type":"string","encrypted":true}                                                   |

    Examples:
      | what            | property                               |
      | a constant      | {"type":"string","const":"bug"}        |
      | an integer enum | {"type":"integer","enum":[1,2,3]}      |
      | a list of types | {"type":["string","null"]}             |
      | an open bound   | {"type":"number","exclusiveMinimum":0} |

  # Seen: https://github.com/chenyme/grok2api/issues/650
  @id:root-or-null @needs:schema-root @reach:occasional
  Scenario: The root is a union with a branch that is no object
    Given the schema of update is:
      """json
      {"anyOf": [{"type": "object", "properties": {"text": {"type": "string"}}}, {"type": "null"}]}
      """
    When the model calls update
    Then the client dispatches to update

  # Seen: https://github.com/farion1231/cc-switch/issues/5457
  @id:declared-later @needs:schema-root @reach:occasional @capability:tool-search
  Scenario Outline: A tool that <source> has a union for its root
    Given <source>:
      | as   | namespace | name | schema                                                                   |
      | plan | mcp__plan | plan | {"oneOf":[{"type":"object","properties":{"text":{"type":"string"}}}]} |
    When the model calls plan
    Then the client dispatches to plan

    Examples:
      | source              |
      | a tool search finds |

    @capability:code-mode
    Examples:
      | source                            |
      | an additional_tools item declares |

  # https://github.com/Wei-Shaw/sub2api/issues/5364
  @id:null-root-type @needs:schema-root
  Scenario: The root's type is null
    Given the schema of update is:
      """json
      {"type": null, "properties": {"text": {"type": "string"}}}
      """
    When the model calls update
    Then the client dispatches to update
