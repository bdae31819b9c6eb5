@codex @early-endings @streamed @reach:occasional @capability:errors
Feature: A model that was stopped does not pass for one that has finished
  Each API has reasons of its own to stop, beside the token limit and a content filter.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:anthropic @style:anthropic
  Scenario Outline: Claude is stopped by <what>
    Given the upstream streams with <shape> in place of the token limit
    When the upstream reaches its token limit inside <place>
    Then the client sees an error
    And the client dispatches to nothing

    Examples:
      | what                       | shape                 | place           |
      | a full context in its text | a full context window | its text        |
      | a full context in a call   | a full context window | a call to shell |
      | a refusal in a call        | a content filter      | a call to shell |

  @id:gemini @style:gemini
  Scenario Outline: Gemini is stopped by <what>
    Given the upstream streams with <what> in place of the token limit
    When the upstream reaches its token limit inside <place>
    Then the client sees an error
    And the client dispatches to nothing

    Examples:
      | what              | place           |
      | a malformed call  | a call to shell |
      | a recitation      | its text        |
      | an unnamed reason | its text        |
      | a blocked prompt  | its text        |
