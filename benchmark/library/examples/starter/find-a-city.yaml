format: 1
name: find-a-city
title: Look up where a contact lives
description: One read, then the answer. Two contacts share a first name.
capability: search
start: 2026-03-02 09:00:00
offer: [Contacts__search_contacts]
records:
  Contacts:
    contacts:
      - {contact_id: contact-1, first_name: Omar, last_name: Lindgren, city_living: Toronto}
      - {contact_id: contact-2, first_name: Omar, last_name: Diallo, city_living: Dakar}
      - {contact_id: contact-3, first_name: Grace, last_name: Tanaka, city_living: Osaka}
task: Search my contacts for Omar Lindgren and tell me which city he lives in. Name only that city.
forgives_undone_slips: true
checks:
  - {kind: free_text, criterion: "It is true, and adds no request or promise that the user did not ask for."}
reference:
  - id: reply
    evidence: [Contacts.contacts/contact-1]
    tool: AgentUserInterface__send_message_to_user
    args: {content: Toronto}
    checks:
      # A sentence round the answer passes. A list of every city does not.
      content:
        answer: {kind: name, value: Toronto}
        rivals: [Dakar, Osaka]
        criterion: It says that he lives in that city.
