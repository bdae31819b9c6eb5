@codex @images
Feature: Images reach the model

  Background:
    Given the client declares:
      | as   | name       |
      | view | view_image |

  @id:from-the-user
  Scenario: The user's message has an image between two texts
    Given the history holds a user message
    And that message has 2 parts
    And that message holds an image
    When the model answers in text
    Then every rule holds

  # https://github.com/TokenNotIncluded/api.lmm.best/pull/433
  @id:among-parallel-results
  Scenario: The first of two parallel results is an image
    Given the history holds these calls:
      | tool | result        |
      | view | only an image |
      | view |               |
    When the model answers in text
    Then every rule holds

  @hardened @id:stays-an-image
  Scenario: The user's image is not replaced with words, or made coarse
    Given the history holds a user message
    And that message holds an image
    When the model answers in text
    Then every rule holds
