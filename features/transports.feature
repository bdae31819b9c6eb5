@hardened @reach:other-clients @capability:prompt
Feature: Optional transports work, or are refused clearly

  Background:
    Given the client declares:
      | as   | namespace  | name      |
      | read | mcp__files | read_file |

  # Codex compresses under a ChatGPT login.
  # Seen: https://github.com/farion1231/cc-switch/issues/3817
  @zstd @id:compressed-request @reach:occasional
  Scenario: A compressed request is decoded, or answered with HTTP 415
    Given the request is compressed with zstd
    When the model calls read
    Then every rule holds

  @previous-response-id @id:second-turn
  Scenario: The second turn sends only its result and the first response's id
    When the model calls read
    Given the conversation goes on by previous_response_id
    When the model calls read
    Then the client dispatches to read
    But the request may be refused
