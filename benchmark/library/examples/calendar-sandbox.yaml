format: 1
name: calendar-sandbox
title: Calendar sandbox
description: >-
  Four people with empty calendars, for trying the calendar API's calls. There is no task and nothing is checked.
  Alice acts, with every scope, unless a call names someone else with `as`.
tags: [calendar, sandbox]
start: 2027-01-04T09:00:00
time_zone: America/New_York
duration: 31622400  # 366 days
as: alice@example.com
graded_by: state
world:
  apps:
    CalendarApi:
      users:
        - {email: alice@example.com, name: Alice, time_zone: America/New_York}
        - {email: bob@example.com, name: Bob, time_zone: America/Los_Angeles}
        - {email: carol@example.com, name: Carol, time_zone: Europe/London}
        - {email: dave@example.com, name: Dave, time_zone: America/Chicago}
      calendars:
        - {id: alice@example.com, owner: alice@example.com, primary: true, time_zone: America/New_York}
        - {id: bob@example.com, owner: bob@example.com, primary: true, time_zone: America/Los_Angeles}
        - {id: carol@example.com, owner: carol@example.com, primary: true, time_zone: Europe/London}
        - {id: dave@example.com, owner: dave@example.com, primary: true, time_zone: America/Chicago}
