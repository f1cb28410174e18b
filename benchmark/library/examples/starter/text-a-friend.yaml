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
reference:
  - id: text
    tool: Messages__send_message
    args: {user_id: "+12025550143", content: The door code is 4821.}
    checks:
      content: {contains_all: ["4821"]}  # Any wording that holds the code passes.
  - id: reply
    after: [text]
    tool: AgentUserInterface__send_message_to_user
    args: {content: I have sent the code.}
    checks: {content: ignored}
