@codex @cut-streams @streamed @reach:occasional @capability:errors
Feature: A call that was cut short fails the turn, and is never marked done
  Codex runs a tool as soon as its item is done, even if the stream then fails.

  @id:inside-a-call
  Scenario Outline: The upstream <fails> inside the arguments
    Given the client declares:
      | as    | namespace  | name       |
      | write | mcp__files | write_file |
    When the upstream <fails> inside a call to write
    Then the client sees an error
    And the client dispatches to nothing

    Examples:
      | fails                   |
      | stops                   |
      | drops the connection    |
      | reaches its token limit |

  @id:inside-a-custom-call @reach:other-clients
  Scenario: The upstream stops inside a custom tool's input
    Given the client declares:
      | as     | name       | kind   |
      | script | run_script | custom |
    When the upstream stops inside a call to script
    Then the client sees an error
    And the client dispatches to nothing

  @id:inside-the-text
  Scenario Outline: The upstream <fails> inside an answer, which must not pass for a whole one
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    When the upstream <fails> inside its text
    Then the client sees an error

    Examples:
      | fails                   |
      | stops                   |
      | reaches its token limit |

  # Seen: https://github.com/lidge-jun/opencodex/issues/4256
  @id:before-any-event
  Scenario: The upstream takes the request and sends nothing, which must not pass for an empty answer
    Given the upstream streams with nothing at all before it stops
    When the upstream stops inside its text
    Then the client sees an error

  @hardened @id:says-why
  Scenario Outline: The upstream <fails>, and the client is told so
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    When the upstream <fails> inside its text
    Then the client sees an error

    Examples:
      | fails                   |
      | stops                   |
      | reaches its token limit |

  @id:once
  Scenario Outline: The connection drops once inside <part>, and a second try is not added to the first
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    And the upstream fails only once
    When the upstream drops the connection inside <part>
    Then every rule holds

    Examples:
      | part            |
      | its text        |
      | a call to shell |

  @id:content-filter
  Scenario: A content filter stops the answer
    Given the client declares:
      | as    | name         |
      | shell | exec_command |
    And the upstream streams with a content filter in place of the token limit
    When the upstream reaches its token limit inside its text
    Then the client sees an error

  # https://github.com/Wei-Shaw/sub2api/issues/1471
  @hardened @id:inside-an-event @streamed @reach:other-clients
  Scenario: The upstream stops in the middle of an event, and the client gets only whole ones
    Given the upstream streams with half an event where it stops
    When the upstream stops inside its text
    Then the client sees an error
