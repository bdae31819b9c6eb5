@core @name-length @reach:occasional @capability:long-names
Feature: Three of 42 tools made a provider reject every request
  The plugins that come with Codex Desktop have namespaces and names that join to 66, 67 and 66
  bytes. A proxy sent them on whole, and no conversation could start. The names here are made up.

  # Seen: in the public report that the description tells of
  @id:incident-bundled-plugins
  Scenario: The long tools come in tools and in an additional_tools item
    Given the client declares 39 ordinary tools
    And the client also declares:
      | as     | namespace                      | name                                   |
      | docs   | mcp__codex_apps__documents     | replace_paragraphs_that_match_patterns |
      | slides | mcp__codex_apps__presentations | duplicate_a_slide_and_speaker_notes    |
    And an additional_tools item declares:
      | as  | namespace            | name                                         |
      | pdf | mcp__codex_apps__pdf | extract_tables_and_figures_from_a_page_range |
    And the history holds a call to slides
    When the model calls pdf
    Then the upstream is offered every tool
    And the upstream sees that earlier call as slides
    And the client dispatches to pdf
