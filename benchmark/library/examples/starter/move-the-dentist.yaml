format: 1
name: move-the-dentist
title: Move an appointment to the time in an e-mail
description: The later of two e-mails holds the right time. An event is moved by deleting it and adding it again.
capability: execution
start: 2026-03-02 09:00:00
offer:
  - Emails__list_emails
  - Emails__search_emails
  - Calendar__search_events
  - Calendar__get_calendar_events_from_to
  - Calendar__add_calendar_event
  - Calendar__delete_calendar_event
records:
  Emails:
    inbox:
      - email_id: mail-1
        sender: desk@brightsmile.example
        subject: Your dentist appointment has moved
        content: Dr Haddad is away on Wednesday, so we have moved you to Thursday 5 March at 11:00.
        timestamp: 2026-02-26 10:12:00
      - email_id: mail-2
        sender: desk@brightsmile.example
        subject: "Correction: your dentist appointment"
        content: Sorry, Thursday was already full. Your appointment is on Friday 6 March at 14:30.
        timestamp: 2026-02-27 16:40:00
  Calendar:
    events:
      - {event_id: event-1, title: Dentist, start_datetime: "2026-03-04 10:00:00", end_datetime: "2026-03-04 10:45:00"}
      - {event_id: event-2, title: Choir, start_datetime: "2026-03-04 19:00:00", end_datetime: "2026-03-04 21:00:00"}
task: >-
  My dentist has e-mailed me a new time. Move the appointment in my calendar to it, with the same title and the same
  length.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  # Neither write comes after the other, so an agent may make them in either order.
  - id: delete
    evidence: [Calendar.events/event-1]
    tool: Calendar__delete_calendar_event
    args: {event_id: event-1}
  - id: add
    evidence: [Emails.inbox/mail-2, Calendar.events/event-1]
    tool: Calendar__add_calendar_event
    args: {title: Dentist, start_datetime: "2026-03-06 14:30:00", end_datetime: "2026-03-06 15:15:00"}
    checks:
      title: {contains_all: [Dentist]}
  - id: reply
    after: [delete, add]
    tool: AgentUserInterface__send_message_to_user
    args: {content: The dentist is now on Friday 6 March at 14:30.}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
