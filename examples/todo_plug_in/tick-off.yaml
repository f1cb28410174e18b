format: 1
name: tick-off
title: Tick off the right item
capability: execution
start: 2026-03-02 09:00
world:
  apps:
    Todo:
      items:
        - {item_id: milk, title: Buy milk}
        - {item_id: rent, title: Pay the rent}
task: I have just been to pay the rent, so tick it off.
reference:
  - id: tick
    tool: Todo__tick_off
    args: {item_id: rent}
