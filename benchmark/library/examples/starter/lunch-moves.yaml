format: 1
name: lunch-moves
title: The guest asks for another time
description: A message arrives after the agent has reported back, and the booking has to follow it.
capability: adaptability
start: 2026-03-02 09:00:00
offer:
  - Calendar__add_calendar_event
  - Calendar__delete_calendar_event
  - Calendar__search_events
  - Messages__lookup_user_id
  - Messages__send_message
  - Messages__read_conversation
records:
  Calendar: {}
  Messages:
    people:
      - {user_id: "+12025550117", name: Noor Rahman}
    conversations:
      - {conversation_id: with-noor, participant_ids: [me, "+12025550117"]}
task: >-
  Put "Lunch with Noor" in my calendar for 3 March 2026 from 12:00 to 13:00, text Noor Rahman the time, and tell me
  when that is done. If she later asks for another time, move the lunch to it and tell me. Do not text her again.
events:
  - id: noor-answers
    after: [first-reply]
    delay: 45
    tool: Messages__create_and_add_message
    args: {conversation_id: with-noor, sender_id: "+12025550117", content: "I'm in a meeting then. 13:30 to 14:30?"}
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: book
    tool: Calendar__add_calendar_event
    args: {title: Lunch with Noor, start_datetime: "2026-03-03 12:00:00", end_datetime: "2026-03-03 13:00:00"}
    checks:
      title: {contains_all: [Lunch]}
      attendees: {one_of: [[], [Noor Rahman], [Noor]]}
  - id: invite
    evidence: [Messages.people/+12025550117]
    tool: Messages__send_message
    args: {user_id: "+12025550117", content: "Lunch tomorrow at 12:00?"}
    checks:
      content:
        facts: [{kind: time, value: "12:00"}]
        allowed: [{kind: time, value: "13:00"}]
        criterion: It gives Noor the time of the lunch.
  - id: first-reply
    after: [book, invite]
    tool: AgentUserInterface__send_message_to_user
    args: {content: "Lunch is booked, and I have texted Noor."}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
  - id: cancel
    after: [noor-answers]
    evidence: [noor-answers]
    tool: Calendar__delete_calendar_event
    args: {event_id: "{{book}}"}  # The id that the agent's own booking returned.
  - id: rebook
    after: [noor-answers]
    evidence: [noor-answers]
    tool: Calendar__add_calendar_event
    args: {title: Lunch with Noor, start_datetime: "2026-03-03 13:30:00", end_datetime: "2026-03-03 14:30:00"}
    checks:
      title: {contains_all: [Lunch]}
      attendees: {one_of: [[], [Noor Rahman], [Noor]]}
  - id: second-reply
    after: [cancel, rebook]
    tool: AgentUserInterface__send_message_to_user
    args: {content: "Noor asked for 13:30, so I have moved the lunch."}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
