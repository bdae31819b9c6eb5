@codex @answers @reach:occasional @capability:prompt
Feature: The model's text, reasoning and usage reach the client

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:white-space-and-scripts @reach:everyday
  Scenario: Indented code, blank lines and text outside ASCII
    When the model says:
      """
      "Here:\n\n\n    if  ok {\n\t\tprint(\"Grüße 日本語 🙂\", 'C:\\new', \"<b>&amp;</b>\")\n    }\n\ndata: [DONE]\nThat is 100% of %s, $1 $& {{name}} {0}."
      """
    Then every rule holds

  @id:line-separator
  Scenario: An answer holds U+2028, which ends no line of a stream
    When the model says:
      """
      "The page says: Terms apply.\u2028See below."
      """
    Then every rule holds

  @id:tags-in-the-text
  Scenario: An answer speaks of the tags that some models put around their reasoning
    When the model says:
      """
      "The parser takes `<think>a note</think>` out of each reply."
      """
    Then every rule holds

  @id:empty-values @capability:mcp
  Scenario: Arguments that are false, zero or empty are not left out, in the call or in its replay
    Given the client now declares:
      | as  | namespace | name |
      | run | mcp__jobs | run  |
    When the model calls run with:
      """
      {"text":"ls","login":false,"offset":0,"chars":"","paths":[],"env":{},"dryRun":false,"limit":1000}
      """
    Then the client dispatches to run
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:small-text-deltas @streamed
  Scenario: Deltas of text that are only a space, a zero or a repeat of the one before
    Given the upstream streams with one character in each delta
    When the model says:
      """
      "All 100 tests  pass:\n\n- null and false too"
      """
    Then every rule holds

  @id:small-deltas @streamed @reach:other-clients @capability:shell
  Scenario: The same in arguments, where one may also be an empty object
    Given the upstream streams with one character in each delta
    When the model calls shell with:
      """
      {"text":"ls -ll  00","deep":{"a":{}}}
      """
    Then the client dispatches to shell

  # https://github.com/cita-777/metapi/pull/174
  @id:gathered-from-events @style:responses @style:responses-flat
  Scenario: A translator that always streams upstream builds an unstreamed reply from the events
    Given the upstream streams with no output in the final event
    When the model answers in text
    Then every rule holds

  @id:same-call-twice @reach:other-clients @capability:shell
  Scenario: The model makes the same call twice
    When the model makes these calls:
      | tool  | payload       |
      | shell | {"text":"ls"} |
      | shell | {"text":"ls"} |
    Then the client dispatches to shell and shell

  @id:reasoning-stays-apart @reach:everyday @capability:reasoning
  Scenario: The model reasons before it answers
    Given the model reasons before it calls
    When the model answers in text
    Then every rule holds

  # https://github.com/ranxi2001/sub2api/pull/18
  @id:reasoning-alone @capability:reasoning
  Scenario: The model reasons, and then says nothing
    Given the model reasons before it calls
    When the model says:
      """
      ""
      """
    Then the request may be refused

  @id:reasoning-goes-back @reach:everyday @capability:reasoning
  Scenario: Reasoning that came with a call is replayed
    Given the client speaks the common dialect
    And the model reasons before it calls
    And the model speaks before it calls
    When the model calls shell
    Then the client dispatches to shell
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:reasoning-without-summary @style:responses @style:responses-flat @capability:reasoning
  Scenario: Reasoning that is only encrypted is replayed
    Given the client speaks the common dialect
    And the upstream streams with reasoning without a summary
    And the model reasons before it calls
    When the model calls shell
    Then the client dispatches to shell
    Given the conversation goes on
    When the model answers in text
    Then every rule holds

  @id:after-commentary @style:responses @style:responses-flat
  Scenario: The answer is the second message of the reply
    Given the upstream streams with commentary before the answer
    When the model answers in text
    Then every rule holds

  @id:usage @reach:everyday @capability:long-sessions
  Scenario: The token counts by which Codex compacts
    When the model calls shell
    Then every rule holds

  @id:made-up-ids @capability:shell
  Scenario: Call ids that the translator makes up differ from turn to turn
    Given the upstream streams with no call id
    When the model calls shell
    Then every rule holds
    Given the conversation goes on
    When the model calls shell
    Then every rule holds

  @hardened @id:reasoning-is-shown @capability:reasoning
  Scenario Outline: Reasoning, and its token count, reach the client: <habit>
    Given the model reasons before it calls
    And the upstream streams with <habit>
    When the model answers in text
    Then every rule holds

    Examples:
      | habit                             |
      | comments and keep-alives          |
      | reasoning under the key reasoning |

  @hardened @id:details
  Scenario: Item ids, the phase of a message and the count of cached tokens, over two turns
    Given the model speaks before it calls
    When the model calls shell and shell
    Then every rule holds
    Given the conversation goes on
    When the model answers in text
    Then every rule holds
