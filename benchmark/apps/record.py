"""The decorator of the bundled apps' records, which makes it safe to give one a new field."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar, dataclass_transform

from benchmark.simulation import added_fields

Record = TypeVar("Record")

# Released digests depend on these. A new kind of record gets an entry, and an entry never changes.
ORIGINAL_FIELDS = {
    "cabs.Booking": "ride_id",
    "cabs.Delay": "delay time_stamp",
    "cabs.Ride": (
        "ride_id status service_type start_location end_location price duration time_stamp distance_km delay "
        "delay_history"
    ),
    "cabs.Service": "name nb_seats price_per_km base_delay_min max_distance_km",
    "calendar.CalendarEvent": "event_id title start_datetime end_datetime tag description location attendees",
    "calendar_api.AclRule": "calendar_id type grantee role id updated key",
    "calendar_api.Attendee": "email response name optional resource comment additional_guests removed own",
    "calendar_api.Calendar": (
        "id owner summary description location time_zone primary conference_types created_by_app updated"
    ),
    "calendar_api.Channel": "id user resource calendar_id event_types address token expires",
    "calendar_api.Event": (
        "id calendar_id summary start end time_zone end_time_zone description location attendees status visibility "
        "transparency event_type recurrence recurring_event_id original_start reminders color_id "
        "guests_can_invite_others guests_can_modify guests_can_see_other_guests attachments private_properties "
        "shared_properties extras creator ical_uid private_copy deleted left_calendars sequence created updated"
    ),
    "calendar_api.Group": "email name members",
    "calendar_api.ListEntry": (
        "user calendar_id summary_override color_id background_color foreground_color hidden selected "
        "default_reminders notifications deleted updated key"
    ),
    "calendar_api.Reminder": "method minutes",
    "calendar_api.SeedRow": "key table seeded derived",
    "calendar_api.User": "email name time_zone id settings token_expired updated",
    "city.CrimeRate": "zip_code violent_crime property_crime",
    "city.Quota": "api_call_limit api_call_count last_call",
    "contacts.Contact": (
        "first_name last_name contact_id is_user gender age nationality city_living country status job description "
        "phone email address"
    ),
    "contacts.ContactSettings": "view_limit",
    "desk.Document": "document_id title text",
    "desk.Ticket": "ticket_id text received due decision",
    "emails.Account": "user_email",
    "emails.Email": "sender recipients subject content email_id parent_id cc attachments timestamp is_read",
    "files.File": "path is_folder text base64",
    "messages.Account": "current_user_id mode messages_view_limit conversation_view_limit",
    "messages.ChatAccount": "current_user_id mode messages_view_limit conversation_view_limit",
    "messages.Conversation": "conversation_id participant_ids title last_updated messages",
    "messages.Message": "sender_id message_id timestamp content attachment attachment_name",
    "messages.Person": "user_id name aliases",
    "rent_a_flat.Apartment": (
        "name location zip_code price bedrooms bathrooms property_type square_footage furnished_status floor_level "
        "pet_policy lease_term apartment_id amenities saved"
    ),
    "shopping.Discounts": "item_id codes",
    "shopping.Line": "item_id quantity price available options",
    "shopping.Order": "order_id order_status order_date order_total order_items",
    "shopping.Product": "name product_id variants",
    "shopping.Variant": "price available item_id options",
    "user_interface.InterfaceMessage": "sender content attachments timestamp time_read id",
}


@dataclass_transform(frozen_default=True, kw_only_default=True)
def record(cls: type[Record]) -> type[Record]:
    """A frozen dataclass. Its fields that `ORIGINAL_FIELDS` does not list are treated as `added_fields` describes."""
    made: Any = dataclass(frozen=True, kw_only=True)(cls)
    original = ORIGINAL_FIELDS[f"{cls.__module__.split('.')[2]}.{cls.__name__}"].split()
    added = [field.name for field in fields(made) if field.name not in original]
    return added_fields(*added)(made) if added else cls
