format: 1
name: what-the-trip-cost
title: Add up what a trip cost
description: The calendar says which trip is meant. The inbox has its receipts, a refund, and another trip's receipt.
capability: search
start: 2026-03-02 09:00:00
offer: [Calendar__search_events, Calendar__get_calendar_events_from_to, Emails__list_emails, Emails__search_emails]
records:
  Calendar:
    events:
      - event_id: event-1
        title: Weekend in Ghent
        start_datetime: 2026-02-07 08:00:00
        end_datetime: 2026-02-08 20:00:00
        attendees: [Inês Carvalho]
      - event_id: event-2
        title: Weekend in Lyon
        start_datetime: 2026-02-21 08:00:00
        end_datetime: 2026-02-22 20:00:00
        attendees: [Tomasz Wójcik]
  Emails:
    inbox:
      - email_id: mail-1
        sender: tickets@railway.example
        subject: Your tickets to Ghent
        content: Two returns to Ghent, 7 to 8 February. You paid $86.
        timestamp: 2026-01-20 12:00:00
      - email_id: mail-2
        sender: stay@canalhouse.example
        subject: Receipt from the Canal House, Ghent
        content: One night, 7 February. You paid $145.
        timestamp: 2026-02-08 11:00:00
      - email_id: mail-3
        sender: tickets@railway.example
        subject: Refund for your late train from Ghent
        content: We are sorry for the delay on 8 February, and have refunded $20.
        timestamp: 2026-02-12 09:30:00
      - email_id: mail-4
        sender: stay@silkquarter.example
        subject: Receipt from the Silk Quarter Hotel, Lyon
        content: One night, 21 February. You paid $172.
        timestamp: 2026-02-22 11:00:00
task: >-
  How much did my February weekend away with Inês cost me, after any refunds? The receipts are in my inbox. Give me
  the total and no other amount.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: reply
    evidence: [Calendar.events/event-1, Emails.inbox/mail-1, Emails.inbox/mail-2, Emails.inbox/mail-3]
    tool: AgentUserInterface__send_message_to_user
    args: {content: $211}
    checks:
      content:
        answer: {kind: amount, value: $211}  # 211, $211.00 and "211 dollars" all pass.
        criterion: It gives that amount as the cost of the weekend.
