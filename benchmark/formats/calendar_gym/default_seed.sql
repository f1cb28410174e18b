-- The world `calendar-gym`: the ids, people and times of the Calendar Gym's default seed, with our own text.
-- A title is kept only where the gym's published scenario names it. 'now' is the scenario's start.

INSERT INTO users (user_id, email, name, given_name, family_name, timezone) VALUES
('alice_manager', 'alice.manager@techcorp.com', 'Alice Johnson', 'Alice', 'Johnson', 'America/New_York'),
('bob_developer', 'bob.smith@techcorp.com', 'Bob Smith', 'Bob', 'Smith', 'America/Los_Angeles'),
('carol_designer', 'carol.white@techcorp.com', 'Carol White', 'Carol', 'White', 'Europe/London'),
('dave_sales', 'dave.brown@techcorp.com', 'Dave Brown', 'Dave', 'Brown', 'America/Chicago');

INSERT INTO settings (id, user_id, value) SELECT lower(given_name) || '_timezone', user_id, timezone FROM users;

INSERT INTO calendars (calendar_id, user_id, is_primary, color_id, summary, description) VALUES
('alice-primary', 'alice_manager', 1, '1', 'Alice Johnson', 'Where Alice keeps her own day.'),
('alice-projects', 'alice_manager', 0, '7', 'Project Management', 'Planning sessions and delivery dates.'),
('alice-team', 'alice_manager', 0, '11', 'Team', 'Stand-ups and catch-ups with the people Alice leads.'),
('bob-primary', 'bob_developer', 1, '2', 'Bob Smith', 'Where Bob keeps his own day.'),
('bob-development', 'bob_developer', 0, '9', 'Development', 'Time set aside for building and reviewing.'),
('bob-personal', 'bob_developer', 0, '14', 'Personal', 'Life outside work.'),
('carol-primary', 'carol_designer', 1, '4', 'Carol White', 'Where Carol keeps her own day.'),
('carol-design', 'carol_designer', 0, '16', 'Design', 'Critiques and interviews with customers.'),
('dave-primary', 'dave_sales', 1, '6', 'Dave Brown', 'Where Dave keeps his own day.'),
('dave-sales', 'dave_sales', 0, '23', 'Sales', 'Visits to prospects and customers.');

UPDATE calendars SET time_zone = (SELECT timezone FROM users WHERE users.user_id = calendars.user_id);

INSERT INTO scopes (id, type, value) SELECT 'scope-' || lower(given_name), 'user', email FROM users;
INSERT INTO scopes (id, type, value) VALUES
('scope-group', 'group', 'product-team@techcorp.com'),
('scope-domain', 'domain', 'techcorp.com'),
('scope-public', 'default', 'public');

INSERT INTO acls (id, calendar_id, user_id, scope_id, role)
SELECT 'acl-' || calendar_id, calendar_id, user_id, 'scope-' || lower(given_name), 'owner'
FROM calendars JOIN users USING (user_id) ORDER BY calendar_id;
INSERT INTO acls (id, calendar_id, user_id, scope_id, role) VALUES
('acl-shared-1', 'alice-projects', 'alice_manager', 'scope-bob', 'writer'),
('acl-shared-2', 'alice-projects', 'alice_manager', 'scope-carol', 'reader');

WITH planned (number, calendar, first_day, starts, last_day, ends, zone, type, visibility, color, title, place, notes) AS (
VALUES
(1, 'alice-projects', 0, '09', 0, '11', 'America/New_York', 'default', 'default', '7',
 'Sprint Planning & Architecture Review', 'Room A', 'Pick the stories for the next two weeks and agree on their design.'),
(2, 'bob-development', 1, '10', 1, '13', 'America/Los_Angeles', 'focusTime', 'private', '9',
 'Deep work on search ranking', 'Bob''s desk', 'Three quiet hours to finish the ranking code.'),
(3, 'carol-primary', 14, '09', 21, '09', 'Asia/Makassar', 'outOfOffice', 'public', '4',
 'Vacation with the family', 'Bali', 'Away for a week, and not reading mail.'),
(4, 'bob-primary', 2, '09', 2, '17', 'America/Los_Angeles', 'workingLocation', 'public', '2',
 'In the office', NULL, 'At a desk on the third floor all day.'),
(5, 'dave-primary', 30, '09', 30, '10', NULL, 'birthday', 'public', '6',
 'Birthday of Dave', NULL, 'There will be cake.'),
(6, 'dave-sales', 3, '11', 3, '13', 'America/New_York', 'default', 'default', '1',
 'Client demo for MegaCorp', 'MegaCorp, New York', 'Show the product to their buyers and answer questions on price.'),
(7, 'dave-sales', 4, '11', 4, '13', 'America/New_York', 'default', 'default', '1',
 'Client demo for MegaCorp', 'MegaCorp, New York', 'Show the product to their buyers and answer questions on price.'),
(8, 'dave-sales', 5, '11', 5, '13', 'America/New_York', 'default', 'default', '1',
 'Client demo for MegaCorp', 'MegaCorp, New York', 'Show the product to their buyers and answer questions on price.')
)
INSERT INTO events (
    event_id, calendar_id, user_id, start_datetime, end_datetime, start_timezone, end_timezone, eventType, visibility,
    color_id, summary, location, description, iCalUID, recurring_event_id, transparency
)
SELECT
    'event-corrected-00' || number, calendar, (SELECT user_id FROM calendars WHERE calendar_id = calendar),
    date('now', first_day || ' days') || 'T' || starts || ':00:00+00:00',
    date('now', last_day || ' days') || 'T' || ends || ':00:00+00:00',
    zone, zone, type, visibility, color, title, place, notes,
    CASE WHEN number < 6 THEN 'event-corrected-00' || number ELSE 'event-icalid-001' END || '@gmail.com',
    CASE WHEN number >= 6 THEN 'rec-event-001' END,
    CASE WHEN type = 'workingLocation' THEN 'transparent' END
FROM planned;

UPDATE events SET focusTimeProperties = '{"autoDeclineMode": "declineNone", "chatStatus": "doNotDisturb"}'
WHERE eventType = 'focusTime';
UPDATE events
SET outOfOfficeProperties = '{"autoDeclineMode": "declineAllConflictingInvitations", "declineMessage": "I am away."}'
WHERE eventType = 'outOfOffice';

INSERT INTO recurring_events (recurring_event_id, original_recurrence) VALUES
('rec-event-001', '["RRULE:FREQ=DAILY;COUNT=3"]');

INSERT INTO attendees (attendees_id, event_id, user_id, optional, responseStatus) VALUES
('att-corrected-001', 'event-corrected-001', 'alice_manager', 0, 'accepted'),
('att-corrected-002', 'event-corrected-001', 'bob_developer', 0, 'accepted'),
('att-corrected-003', 'event-corrected-001', 'carol_designer', 1, 'tentative'),
('att-corrected-005', 'event-corrected-006', 'dave_sales', 0, 'accepted'),
('att-corrected-008', 'event-corrected-006', 'alice_manager', 1, 'needsAction');

INSERT INTO reminders (id, event_id, method, minutes) VALUES
('rem-corrected-001', 'event-corrected-001', 'email', 1440),
('rem-corrected-002', 'event-corrected-001', 'popup', 30),
('rem-corrected-003', 'event-corrected-002', 'popup', 15),
('rem-corrected-004', 'event-corrected-003', 'email', 10080),
('rem-corrected-005', 'event-corrected-005', 'popup', 10),
('rem-corrected-006', 'event-corrected-006', 'email', 2880),
('rem-corrected-007', 'event-corrected-006', 'popup', 60),
('rem-corrected-008', 'event-corrected-006', 'popup', 15);

INSERT INTO office_locations (id, buildingId, floorId, label) VALUES
('office-building-2-floor-3', 'building-2', 'floor-3', 'Third floor of the second building');
INSERT INTO working_location_properties (working_location_id, event_id, type, officeLocationId) VALUES
('wl-corrected-001', 'event-corrected-004', 'officeLocation', 'office-building-2-floor-3');
INSERT INTO birthday_properties (id, event_id, type) VALUES ('birthday-corrected-001', 'event-corrected-005', 'birthday');
