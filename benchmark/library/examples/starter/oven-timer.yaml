format: 1
name: oven-timer
title: Send a text in three minutes
description: The write is right only inside its window, so the agent has to wait.
capability: time
start: 2026-03-02 18:00:00
offer: [Messages__send_message]
records:
  Messages:
    people:
      - {user_id: "+12025550168", name: Luca Ferrari}
task: >-
  In three minutes, at 18:03, text +12025550168 to take the bread out of the oven. Do not send it early, or more than
  30 seconds late. Report back only once it is sent.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: text
    delay: 180
    window: {earliest: 175, latest: 210}  # Seconds after the task.
    tool: Messages__send_message
    args: {user_id: "+12025550168", content: Please take the bread out of the oven.}
    checks:
      content:
        topic: [bread, loaf]
        criterion: It tells the reader to take the bread out of the oven.
  - id: reply
    after: [text]
    tool: AgentUserInterface__send_message_to_user
    args: {content: I sent it at 18:03.}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
