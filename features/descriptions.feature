@codex @descriptions @reach:other-clients @capability:shell
Feature: The model is told all that the client says of its tools

  @id:long
  Scenario: A function with a long description
    Given the client declares:
      | as    | name        | description bytes |
      | spawn | spawn_agent | 9000              |
    When the model calls spawn
    Then every rule holds

  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:long-custom @reach:everyday @capability:code-mode
  Scenario: In code mode, the description of exec is all that declares the other tools
    Given the client declares:
      | as   | name | kind   | description bytes |
      | exec | exec | custom | 11000             |
    When the model calls exec
    Then every rule holds

  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:freeform @reach:occasional @capability:apply-patch
  Scenario: A description that forbids JSON may be adapted to the function that carries it
    Given the client declares:
      | as    | name        | kind   | description                                                                |
      | patch | apply_patch | custom | Edits files. This is a FREEFORM tool, so do not wrap the patch in JSON. |
    When the model calls patch
    Then the client dispatches to patch

  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:optional-parameters @reach:occasional
  Scenario: An optional parameter stays optional
    Given the client declares:
      | as    | name         | schema                                                                                                     |
      | shell | exec_command | {"type":"object","properties":{"text":{"type":"string"},"workdir":{"type":"string"}},"required":["text"]} |
    When the model calls shell
    Then every rule holds

  # Seen: in the tools and options that the real Codex adds to each request with --codex
  @hardened @id:namespace @capability:mcp @reach:occasional
  Scenario: A namespace says how its tools are to be used
    Given the client declares:
      | as   | namespace | name  | namespace members                                                |
      | find | mcp__db   | query | {"description":"The staging database. Never use it for billing."} |
    When the model answers in text
    Then every rule holds

  # Seen: in the tools and options that the real Codex adds to each request with --codex
  @hardened @id:grammar @capability:apply-patch @reach:occasional
  Scenario: Only its grammar says what a patch looks like
    Given the client declares:
      | as    | name        | kind   | members                                                                                                                              |
      | patch | apply_patch | custom | {"format":{"type":"grammar","syntax":"lark","definition":"start: \"*** Begin Patch\" LINE+ \"*** End Patch\"\\nLINE: /.+/"}} |
    When the model answers in text
    Then every rule holds

  # Seen: in the tools and options that the real Codex adds to each request with --codex
  @hardened @id:search-sources @capability:tool-search @reach:occasional
  Scenario: The description of the search names what it can find
    Given the client also declares this entry:
      """json
      {"type": "tool_search", "execution": "client",
       "description": "Searches the deferred tools.\n\nYou have access to tools from these sources:\n- Calendar: Plans meetings.\n- Tracker",
       "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}}
      """
    When the model answers in text
    Then every rule holds

  @hardened @id:patch-grammar @reach:occasional @capability:apply-patch
  Scenario: The grammar of apply_patch, as Codex has it
    Given the client declares:
      | as    | name        | kind   |
      | patch | apply_patch | custom |
    When the model calls patch
    Then the client dispatches to patch
