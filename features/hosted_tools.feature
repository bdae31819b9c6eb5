@codex @hosted-tools @reach:occasional @capability:prompt
Feature: Tools that the provider runs are passed on or left out

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  # https://github.com/BigPizzaV3/CodexPlusPlus/issues/449
  # Seen: in corpus/regressions/recorded_dialects.feature
  @id:not-a-function
  Scenario: A web search does not become a call that the client cannot run
    Given the client also declares this entry:
      """json
      {"type": "web_search", "external_web_access": false}
      """
    When the model calls whatever function stands for the hosted tool "search"
    Then the client dispatches to nothing

  # https://github.com/Soju06/codex-lb/issues/441
  @id:image-generation @reach:other-clients
  Scenario: A request that declares image generation is served
    Given the client also declares this entry:
      """json
      {"type": "image_generation", "output_format": "png"}
      """
    When the model calls shell
    Then the client dispatches to shell

  # Seen: https://github.com/router-for-me/CLIProxyAPI/issues/4187, from Codex's app
  @id:own-image-tool @style:responses @capability:images
  Scenario: Codex's own tool for images gets no hosted twin
    Given the client also declares:
      | as   | namespace | name     |
      | draw | image_gen | imagegen |
    When the model calls draw
    Then the client dispatches to draw

  @id:replayed
  Scenario: The history holds a web search and a generated image
    Given the history holds a user message
    And the history holds this item:
      """json
      {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": {"type": "search", "query": "go release notes"}}
      """
    And the history holds this item:
      """json
      {"type": "image_generation_call", "id": "ig_1", "status": "completed", "result": "iVBORw0KGgo="}
      """
    And the history holds an assistant message
    When the model answers in text
    Then every rule holds

  # Seen: https://github.com/Soju06/codex-lb/pull/930
  @hardened @id:passed-on @style:responses @style:responses-flat
  Scenario: A provider that runs them gets them
    Given the client also declares this entry:
      """json
      {"type": "web_search", "external_web_access": false}
      """
    And the client also declares this entry:
      """json
      {"type": "image_generation", "output_format": "png"}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/maximhq/bifrost/issues/5167
  @hardened @id:keeps-its-limits @style:responses @style:responses-flat @reach:other-clients
  Scenario: A hosted tool that is passed on keeps the limits on what it may do
    Given the client also declares this entry:
      """json
      {"type": "mcp", "server_label": "docs", "server_url": "https://docs.example/mcp", "allowed_tools": {"tool_names": ["search"]}, "require_approval": "never"}
      """
    When the model answers in text
    Then the request may be refused
