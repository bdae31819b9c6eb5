@codex @errors @reach:occasional @capability:errors
Feature: An error of the provider reaches the client
  The client must see the status and message, or response.failed, and never an empty 200.

  Background:
    Given the client declares:
      | as    | name         |
      | shell | exec_command |

  @id:before-the-stream @reach:everyday
  Scenario: The provider answers HTTP 400
    When the upstream rejects the request
    Then the client sees an error

  # Some proxies take another path for such a request: https://github.com/lidge-jun/opencodex/pull/1020
  @id:with-a-hosted-tool @reach:everyday
  Scenario: The provider answers HTTP 400 to a request that has Codex's web search
    Given the client speaks the direct dialect
    When the upstream rejects the request
    Then the client sees an error

  @id:inside-the-stream
  Scenario: The provider sends an error after the stream has begun
    When the upstream sends an error inside a call to shell
    Then the client sees an error
    And the client dispatches to nothing

  @id:context-overflow @streamed @reach:everyday
  Scenario Outline: The context is too long, so Codex must compact: <form>
    When the upstream reports <form>
    Then the client sees an error

    Examples:
      | form                                 |
      | a context overflow                   |
      | a context overflow inside its stream |

  # https://github.com/maximhq/bifrost/issues/5040
  @id:error-event @streamed @style:responses @style:responses-flat
  Scenario: An error event comes before the failed response, as from OpenAI
    Given the upstream streams with an error event before the failed response
    When the upstream reports a context overflow inside its stream
    Then the client sees an error

  # Codex ignores such an event, and shows only that the stream closed.
  # Seen: https://github.com/zyycn/codex-proxy-rs/pull/90
  @hardened @id:only-an-error-event @streamed @style:responses @style:responses-flat
  Scenario: An error event ends the stream, and the client is told its reason
    Given the upstream streams with an error event in place of the failed response
    When the upstream sends an error inside its text
    Then the reply has a value at "error.message"

  @id:invented-name @streamed
  Scenario: The model makes up a name, and can recover once Codex has told it so
    When the model calls the name "list_everything"
    Then the client dispatches to nothing

  @id:own-refusal @streamed @reach:other-clients
  Scenario: The translator's own refusal is final
    Given the client also declares this entry:
      """json
      {"type": "namespace", "name": "mcp__broken", "description": "", "tools": [{"type": "function"}]}
      """
    When the model answers in text
    Then the client sees an error

  # These come last, since many proxies rest a provider after them.
  @id:rate-limit @streamed @reach:everyday
  Scenario: The provider's rate limit is reached
    When the upstream reports a rate limit
    Then the client sees an error

  @hardened @id:limits @streamed
  Scenario Outline: The provider reports <form>
    When the upstream reports <form>
    Then the client sees an error

    Examples:
      | form                           |
      | a rate limit inside its stream |
      | a rate limit                   |
      | a passing error                |
      | a used-up quota                |

  @hardened @id:from-a-gateway @streamed
  Scenario: A gateway before the provider answers with a page of HTML, and Codex must still try again
    Given the upstream streams with an HTML page for an outage
    When the upstream reports a passing error
    Then the client sees an error
