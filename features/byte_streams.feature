@codex @byte-streams @streamed @reach:occasional @capability:shell
Feature: An untidy stream gives the same result as a tidy one

  Background:
    Given the client declares:
      | as    | namespace  | name       |
      | write | mcp__files | write_file |

  @id:shape
  Scenario Outline: The stream has <shape>
    Given the upstream streams with <shape>
    When the model calls write with:
      """
      {"text":"Grüße, 日本語, 🙂, \u00e9 and a \"quoted\" line\n"}
      """
    Then the client dispatches to write
    When the model answers in text
    Then every rule holds

    Examples:
      | shape                              |
      | CRLF line ends                     |
      | comments and keep-alives           |
      | cuts inside characters and escapes |

  # Some proxies relay a stream untouched, unless they have a tool to restore in it.
  @id:cuts-in-a-patch @capability:apply-patch
  Scenario: The stream of a custom call has cuts inside characters and escapes
    Given the client also declares:
      | as    | name        | kind   |
      | patch | apply_patch | custom |
    And the upstream streams with cuts inside characters and escapes
    When the model calls patch with:
      """
      *** Begin Patch
      *** Add File: hello.txt
      +Grüße, 日本語, 🙂 and a "quoted" line
      *** End Patch
      """
    Then the client dispatches to patch

  @id:long-line
  Scenario: One line is longer than a default line buffer
    Given the upstream streams with each call whole in one chunk
    When the model calls write with 200000 bytes
    Then the client dispatches to write
