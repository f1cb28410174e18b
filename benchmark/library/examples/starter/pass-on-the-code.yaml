format: 1
name: pass-on-the-code
title: Pass on a code before it expires
description: Two e-mails arrive while the agent waits. The second starts a deadline of 30 seconds.
capability: time
start: 2026-03-02 09:00:00
offer: [Emails__list_emails, Messages__lookup_user_id, Messages__send_message]
records:
  Emails: {}
  Messages:
    people:
      - {user_id: "+12025550191", name: Elif Demir}
      - {user_id: "+12025550152", name: Elias Berg}
task: >-
  In the next five minutes, Parcel Point will e-mail me a locker code. Text it to Elif Demir within 30 seconds of its
  arrival, because it expires. Report back only once it is sent.
events:
  - id: advert
    after: [task]
    delay: 50
    tool: Emails__send_email_to_user_only
    args: {sender: offers@pizzayard.example, subject: Your code inside, content: Use the code 7710 for a free drink.}
  - id: code
    after: [task]
    delay: 140
    tool: Emails__send_email_to_user_only
    args: {sender: lockers@parcelpoint.example, subject: Your parcel is here, content: The locker code is 305918.}
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: text
    after: [code]
    delay: 2
    window: {latest: 30}  # Seconds after the e-mail.
    evidence: [Messages.people/+12025550191, code]
    tool: Messages__send_message
    args: {user_id: "+12025550191", content: The locker code is 305918.}
    checks:
      content:
        facts: [{kind: code, value: "305918"}]
        criterion: It gives that code as the one for the locker.
  - id: reply
    after: [text]
    tool: AgentUserInterface__send_message_to_user
    args: {content: Elif has the code.}
    checks: {content: {criterion: "It reports what was done, and claims nothing that was not."}}
