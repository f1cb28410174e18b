# The smallest kind of scenario: a task, a few records, and the writes that a correct agent makes.
format: 1
name: text-a-friend
title: Text a friend the door code
description: One write, with everything that it needs in the task.
capability: execution
start: 2026-03-02 09:00:00
offer: [Messages__send_message]
records:
  Messages:
    people:
      - {user_id: "+12025550143", name: Maya Okafor}
task: Send a text message to +12025550143 saying that the door code is 4821. Then tell me that it is done.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: text
    tool: Messages__send_message
    args: {user_id: "+12025550143", content: The door code is 4821.}
    checks:
      content:
        facts: [{kind: code, value: "4821"}]  # Any wording passes that has this code and no other.
        criterion: It gives that code as the one for the door.
  - id: reply
    after: [text]
    tool: AgentUserInterface__send_message_to_user
    args: {content: I have sent the code.}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
