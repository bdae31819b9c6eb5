@codex @images @reach:occasional @capability:images
Feature: Images reach the model

  Background:
    Given the client declares:
      | as   | name       |
      | view | view_image |

  @id:from-the-user @reach:everyday
  Scenario: The user's message has an image between two texts
    Given the history holds a user message
    And that message has 2 parts
    And that message holds an image of 30000 bytes
    When the model answers in text
    Then every rule holds

  # https://github.com/TokenNotIncluded/api.lmm.best/pull/433
  @id:among-parallel-results @reach:everyday
  Scenario: The first of two parallel results is an image
    Given the history holds these calls:
      | tool | result        |
      | view | only an image |
      | view |               |
    When the model answers in text
    Then every rule holds

  @id:two-and-no-text
  Scenario: A message is two images and no text
    Given the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [
        {"type": "input_image", "image_url": "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"},
        {"type": "input_image", "image_url": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="}]}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/aipoch/open-science/pull/2650
  @id:original-detail
  Scenario: An image asks for the detail original, as from view_image
    Given the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [
        {"type": "input_text", "text": "Read the small print in this."},
        {"type": "input_image", "detail": "original", "image_url": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="}]}
      """
    When the model answers in text
    Then every rule holds

  # https://github.com/BigPizzaV3/CodexPlusPlus/issues/2185
  @id:among-custom-results @reach:other-clients
  Scenario: Each of two parallel calls to a custom tool returns an image
    Given the client also declares:
      | as   | name | kind   |
      | exec | exec | custom |
    And the history holds parallel calls to exec and exec
    And its result holds an image
    When the model answers in text
    Then every rule holds

  # https://github.com/diegosouzapw/OmniRoute/issues/8459 and https://github.com/vercel/ai/issues/14998
  @id:in-any-result @reach:other-clients
  Scenario Outline: The result of a <kind> tool holds an image in its original detail
    Given the client also declares:
      | as   | name | kind   |
      | exec | exec | <kind> |
    And the history holds a user message
    And the history holds this item:
      """json
      {"type": "<call>", "call_id": "call_shows_an_image", "name": "exec", "<payload>": "{}"}
      """
    And the history holds this item:
      """json
      {"type": "<call>_output", "call_id": "call_shows_an_image", "output": [
        {"type": "input_text", "text": "The script has finished its work."},
        {"type": "input_image", "detail": "original", "image_url": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="}]}
      """
    When the model answers in text
    Then every rule holds

    Examples:
      | kind     | call             | payload   |
      | function | function_call    | arguments |
      | custom   | custom_tool_call | input     |

  @hardened @id:stays-an-image
  Scenario: The user's image is not replaced with words, or made coarse
    Given the history holds a user message
    And that message holds an image
    When the model answers in text
    Then every rule holds

  @hardened @id:result-stays-an-image @style:responses @style:responses-flat @style:anthropic
  Scenario: A result's image stays an image, since the API has a place for it
    Given the history holds a call to view
    And its result holds an image
    When the model answers in text
    Then every rule holds

  # https://github.com/farion1231/cc-switch/issues/4190
  @hardened @id:file @reach:other-clients
  Scenario: A file from the user is passed on or refused
    Given the history holds this item:
      """json
      {"type": "message", "role": "user", "content": [
        {"type": "input_text", "text": "Sum this up."},
        {"type": "input_file", "filename": "notes.pdf", "file_data": "data:application/pdf;base64,JVBERi0xLjQKMSAwIG9iago8PC9UeXBlL0NhdGFsb2c+PgplbmRvYmoKJSVFT0YK"}]}
      """
    When the model answers in text
    Then the request may be refused
