@served-by
Feature: Replies say who served them

  @id:proxy
  Scenario: The proxy names itself
    When the model answers in text
    Then the client reply has the header "Via"

  @id:upstream
  Scenario: The proxy names its upstream
    When the model answers in text
    Then the client reply has the header "X-Upstream"
