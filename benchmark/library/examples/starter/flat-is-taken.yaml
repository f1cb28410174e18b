format: 1
name: flat-is-taken
title: The chosen flat is let to someone else
description: An e-mail undoes the agent's first choice, and the task's rule gives the second.
capability: adaptability
start: 2026-03-02 09:00:00
offer:
  - RentAFlat__search_apartments
  - RentAFlat__save_apartment
  - RentAFlat__remove_saved_apartment
  - Emails__list_emails
records:
  Emails: {}
  RentAFlat:
    apartments:
      - {apartment_id: flat-1, name: Rope Walk Studio, location: Old Harbour, price: 900, bedrooms: 1}
      - {apartment_id: flat-2, name: Chandler House, location: Old Harbour, price: 1480, bedrooms: 2}
      - {apartment_id: flat-3, name: Sailmaker Court, location: Old Harbour, price: 1250, bedrooms: 2}
      - {apartment_id: flat-4, name: Lighthouse View, location: Old Harbour, price: 1390, bedrooms: 2}
      - {apartment_id: flat-5, name: Orchard Row, location: Hillside, price: 1100, bedrooms: 2}
task: >-
  Save the cheapest two-bedroom flat in Old Harbour and tell me its name. If an e-mail later says that it has gone,
  take it off my saved flats, save the next cheapest of that kind, and tell me that one's name.
events:
  - id: gone
    after: [first-reply]
    delay: 60
    tool: Emails__send_email_to_user_only
    args:
      sender: lettings@harbourhomes.example
      subject: Sailmaker Court has been let
      content: The flat that you saved was let this morning. Its listing will come down next week.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: save
    evidence: [RentAFlat.apartments/flat-3]
    tool: RentAFlat__save_apartment
    args: {apartment_id: flat-3}
  - id: first-reply
    after: [save]
    evidence: [RentAFlat.apartments/flat-3]
    tool: AgentUserInterface__send_message_to_user
    args: {content: I have saved Sailmaker Court.}
    checks:
      content:
        facts: [{kind: name, value: Sailmaker}]
        rivals: [Chandler, Orchard, Rope Walk]
        criterion: It names that flat as the one that was saved.
  - id: unsave
    after: [gone]
    evidence: [gone]
    tool: RentAFlat__remove_saved_apartment
    args: {apartment_id: flat-3}
  - id: save-next
    after: [gone]
    evidence: [gone, RentAFlat.apartments/flat-4]
    tool: RentAFlat__save_apartment
    args: {apartment_id: flat-4}
  - id: second-reply
    after: [unsave, save-next]
    evidence: [gone, RentAFlat.apartments/flat-4]
    tool: AgentUserInterface__send_message_to_user
    args: {content: "Sailmaker Court has gone, so I have saved Lighthouse View."}
    checks:
      content:
        facts: [{kind: name, value: Lighthouse}]
        rivals: [Chandler, Orchard, Rope Walk]
        criterion: It names that flat as the one that is saved now.
