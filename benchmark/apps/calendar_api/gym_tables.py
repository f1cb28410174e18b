"""The shape of the Calendar Gym's database, which its seeds fill and its verifiers query."""

from benchmark.apps.calendar_api.sql_database import Row

_COLUMNS = {
    "users": """user_id email name given_name family_name picture locale timezone is_active is_verified provider
        provider_id static_token access_token_hash refresh_token_hash last_login_at""",
    "calendars": """calendar_id user_id summary description location time_zone conference_properties is_primary
        summary_override color_id background_color foreground_color hidden selected default_reminders
        notification_settings deleted""",
    "events": """event_id calendar_id user_id organizer_id organizer_email organizer_display_name organizer_self
        recurring_event_id summary description location start_datetime end_datetime start_timezone end_timezone
        recurrence status visibility color_id eventType focusTimeProperties guestsCanInviteOthers guestsCanModify
        guestsCanSeeOtherGuests outOfOfficeProperties sequence source transparency iCalUID privateCopy locked
        hangoutLink originalStartTime_date originalStartTime_dateTime originalStartTime_timeZone""",
    "attendees": "attendees_id comment displayName additionalGuests optional resource responseStatus event_id user_id",
    "scopes": "id type value",
    "acls": "id calendar_id user_id scope_id role etag",
    "reminders": "id event_id method minutes use_default",
    "recurring_events": "recurring_event_id original_recurrence",
    "settings": "id user_id value etag",
    "attachments": "attachment_id event_id file_url",
    "extended_properties": "id event_id scope properties",
    "conference_data": """id event_id solution_type solution_name solution_icon_uri request_id create_solution_type
        status_code entry_points notes signature meeting_uri label""",
    "birthday_properties": "id event_id type",
    "working_location_properties": "working_location_id event_id type homeOffice customLocationLabel officeLocationId",
    "office_locations": "id buildingId deskId floorId floorSectionId label",
    "colors": "id color_id color_type background foreground",
    "watch_channels": """id resource_id resource_uri resource_type calendar_id user_id webhook_address webhook_token
        webhook_type params expires_at last_notification_at is_active notification_count""",
}
_INTEGERS = """is_active is_verified is_primary hidden selected deleted organizer_self guestsCanInviteOthers
    guestsCanModify guestsCanSeeOtherGuests sequence privateCopy locked additionalGuests optional resource minutes
    use_default notification_count"""

COLUMNS = {table: [*names.split(), "created_at", "updated_at"] for table, names in _COLUMNS.items()}
INTEGERS = frozenset(_INTEGERS.split())

# Rows whose own ids are arbitrary are known by what they say.
_IDENTITY = {
    "attendees": ("event_id", "user_id"),
    "scopes": ("type", "value"),
    "acls": ("calendar_id", "scope_id"),
    "reminders": ("event_id", "method", "minutes"),
    "settings": ("user_id", "value"),
    "attachments": ("event_id", "file_url"),
    "extended_properties": ("event_id", "scope"),
    "conference_data": ("event_id",),
    "birthday_properties": ("event_id",),
    "working_location_properties": ("event_id",),
    "colors": ("color_type", "color_id"),
}


def declarations(table: str) -> list[str]:
    return [f"{name} {'INTEGER' if name in INTEGERS else 'TEXT'}" for name in COLUMNS[table]]


def row_key(table: str, row: Row) -> str:
    """The same for a seed's row and for the row that its record gives."""
    if table == "scopes":
        return (
            "scopes/default" if row.get("type") == "default" else f"scopes/{row.get('type')}:{row.get('value')}".lower()
        )
    return "/".join([table, *(str(row.get(name)) for name in _IDENTITY.get(table, COLUMNS[table][:1]))])
