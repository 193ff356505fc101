@lists
Feature: Lists of todos
  For the same application as todos.test.md, with no step definitions.

  Background:
    Given I am on the home page
    And these todos exist:
      | title |
      | Milk  |
      | Eggs  |

  @smoke
  Scenario: The todos are listed in order
    Then the first list should have the items:
      | Milk |
      | Eggs |

  Scenario Outline: The <filter> filter shows <shown>
    When I tick the checkbox next to "Milk"
    And I click the "<filter>" link
    Then the first list should have the items "<shown>"

    Examples:
      | filter    | shown |
      | Active    | Eggs  |
      | Completed | Milk  |

  Scenario: A todo is added offline, on another day
    Given I fix the clock at "2031-03-14 09:30"
    And I go offline
    When I move the clock on by 2 days
    And I fill the "What needs to be done?" field with:
      """
      Bread. And "jam"
      """
    And I press Enter
    Then I should see "3 items left"
