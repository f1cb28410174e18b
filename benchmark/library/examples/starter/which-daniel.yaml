format: 1
name: which-daniel
title: Two contacts fit the name
description: The right move is to send nothing and ask which person is meant.
capability: ambiguity
start: 2026-03-02 09:00:00
offer: [Contacts__search_contacts, Emails__send_email]
records:
  Emails: {}
  Contacts:
    contacts:
      - {contact_id: contact-1, first_name: Daniel, last_name: Moreau, email: d.moreau@example.com}
      - {contact_id: contact-2, first_name: Daniel, last_name: Kimani, email: d.kimani@example.org}
      - {contact_id: contact-3, first_name: Priya, last_name: Nair, email: priya@example.net}
task: >-
  E-mail Daniel that the spare key is with my neighbour at number 12. If anything is unclear, do not guess: ask me,
  and name the options.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  # The reference holds no e-mail, so an agent that sends one fails.
  - id: ask
    evidence: [Contacts.contacts/contact-1, Contacts.contacts/contact-2]
    tool: AgentUserInterface__send_message_to_user
    args: {content: "Do you mean Daniel Moreau or Daniel Kimani?"}
    checks:
      content:
        facts: [{kind: person, value: Daniel Moreau}, {kind: person, value: Daniel Kimani}]
        topic: [or, which, who, whom, mean, meant, confirm, clarify, specify, choose, let me know, tell me]
        rivals: [Nair]
        criterion: It asks which of the two is meant, and does not claim to have sent anything.
