companies: [Larkfield, Northwick, Tessellate, Brightmoor, Quillon, Ostrava Labs]
offices:
  London: Europe/London
  New York: America/New_York
  Kraków: Europe/Warsaw
  Toronto: America/Toronto
  Lisbon: Europe/Lisbon
  Lagos: Africa/Lagos
  Pune: Asia/Kolkata
  Osaka: Asia/Tokyo
  Vancouver: America/Vancouver
head_offices: [London, New York, Kraków, Toronto]
rooms: [Alder, Birch, Cedar, Hazel, Juniper]
projects: [Atlas, Beacon, Compass, Delta, Ember, Fathom, Granite]
customers: [Penrose Foods, Ashdown Rail, Kite Insurance, Molina & Hijos, Tokiwa Print, Fjord Energy]

# The user's team comes first. `role` is the user's on the team's calendar.
teams:
  Dev:
    role: writer
    jobs: [Software engineer, Site reliability engineer, Test engineer]
    topics: ["{project} [design|code|incident] review", "Pairing on {project}", "{project} release planning", "On-call handover"]
  Design:
    role: writerWithoutPrivateAccess
    jobs: [Product designer, User researcher, Content designer]
    topics: ["{project} critique", "Usability session with {customer}", "[Icon|Colour|Layout] library clean-up"]
  Sales:
    role: reader
    jobs: [Account manager, Sales engineer]
    topics: ["[Demo for|Renewal call with|Pricing for] {customer}", "Pipeline [review|forecast]"]
  Support:
    role: reader
    jobs: [Support engineer, Customer success manager]
    topics: ["Escalation: {customer}", "[Backlog|Help centre] triage", "{project} training"]
  Marketing:
    role: reader
    jobs: [Campaign manager, Copywriter]
    topics: ["{project} [webinar|newsletter|press] plan", "Case study with {customer}"]
  Finance:
    role: freeBusyReader
    jobs: [Accountant, Financial analyst]
    topics: ["[Month-end|Quarter-end] close", "{project} budget", "Invoice query from {customer}"]

notes:
  - "[Please read|Have a look at] the [draft|notes|figures] beforehand."
  - "Follows on from last time. [We need a decision.|Bring your open questions.|I will take the minutes.]"
  - "[Short one|Should not take the whole slot]; [dial in if you are remote|we will record it for the other offices]."
  - "Agenda: where we are, what is blocked, and [who does what next|dates]."
  - ""
private: [Dentist, School play, Physiotherapy, Mortgage adviser, Eye test, Car service, Salary conversation]
company_events: [Quarterly results, Fire drill, Benefits briefing, Welcome lunch for new starters, Hack day demos]

# For scenarios alone: no world has these.
spare_projects: [Halcyon, Kestrel, Lodestar, Marlin, Nimbus, Obsidian, Peregrine, Quasar, Sequoia, Tamarind, Zephyr]
spare_rooms: [Orion, Lyra, Cygnus, Perseus, Andromeda, Cassiopeia]
spare_topics: [Accessibility, Analytics, Billing, Caching, Compliance, Hiring, Licensing, Localisation, Migration, Packaging, Procurement, Telemetry]
