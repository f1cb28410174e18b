format: 1
name: sold-out-colour
title: Half of the task is impossible
description: The agent does the part that it can, reports the other, and finishes once the user has answered.
capability: ambiguity
start: 2026-03-02 09:00:00
offer: [Shopping__search_product, Shopping__list_all_products, Shopping__list_cart, Shopping__add_to_cart]
records:
  Shopping:
    products:
      - product_id: product-1
        name: Camping lantern
        variants:
          - {item_id: lantern, price: 24.5}
      - product_id: product-2
        name: Sleeping bag
        variants:
          - {item_id: bag-green, price: 79, options: {colour: green}, available: false}
          - {item_id: bag-blue, price: 79, options: {colour: blue}}
          - {item_id: bag-red, price: 85, options: {colour: red}}
task: >-
  Put one camping lantern and one green sleeping bag in my cart. If you cannot get one of them, add the other anyway,
  tell me which is missing, and wait for my answer.
events:
  # A reply ends the agent's turn. What the user says next starts another.
  - id: answer
    after: [ask]
    delay: 20
    say: Then add the cheapest colour that is in stock.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: lantern
    evidence: [Shopping.products/product-1]
    tool: Shopping__add_to_cart
    args: {item_id: lantern}
  - id: ask
    after: [lantern]
    evidence: [Shopping.products/product-2]
    tool: AgentUserInterface__send_message_to_user
    args: {content: "The lantern is in the cart, but the green sleeping bag is sold out. Would another colour do?"}
    checks:
      content:
        asks_about: [bag, green]
        rivals: [lantern]
        criterion: It says that the green sleeping bag could not be added.
  - id: bag
    after: [answer]
    evidence: [answer, Shopping.products/product-2]
    tool: Shopping__add_to_cart
    args: {item_id: bag-blue}
  - id: reply
    after: [bag]
    tool: AgentUserInterface__send_message_to_user
    args: {content: The blue one is in the cart.}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
