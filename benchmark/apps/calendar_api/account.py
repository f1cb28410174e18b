"""Settings, colours and the directory of users."""

from typing import Annotated

from benchmark.apps.calendar_api.access import Access, endpoint
from benchmark.apps.calendar_api.arguments import Id, etag, read_email
from benchmark.apps.calendar_api.colors import FOREGROUND, PALETTES
from benchmark.apps.calendar_api.errors import not_found
from benchmark.apps.calendar_api.records import User
from benchmark.simulation import Arg, Json

_DEFAULT_SETTINGS = {
    "autoAddHangouts": "false",
    "dateFieldOrder": "MDY",
    "defaultEventLength": "60",
    "format24HourTime": "false",
    "hideInvitations": "false",
    "hideWeekends": "false",
    "locale": "en",
    "remindOnRespondedEventsOnly": "false",
    "showDeclinedEvents": "true",
    "useKeyboardShortcuts": "true",
    "weekStart": "0",
}

SettingId = Annotated[Id, Arg("A setting's name, such as timezone, locale or weekStart.", example="timezone")]


class Account(Access):
    @endpoint("settings.get", "read")
    def get_settings(self, settingId: SettingId) -> Json:
        """One of the user's calendar settings."""
        settings = settings_of(self.user)
        if settingId not in settings:
            raise not_found("setting", settingId, f"The settings are {', '.join(settings)}.")
        return self._setting(settingId, settings[settingId])

    @endpoint("settings.list", "read")
    def list_settings(self) -> Json:
        """All of the user's calendar settings, such as their time zone and the first day of their week."""
        items = [self._setting(name, value) for name, value in settings_of(self.user).items()]
        return {"kind": "calendar#settings", "items": items}

    @endpoint("colors.get", "read")
    def get_colors(self) -> Json:
        """The colours that calendars and events can have, by colorId."""
        palettes = {
            name: {color_id: {"background": color, "foreground": FOREGROUND} for color_id, color in palette.items()}
            for name, palette in PALETTES.items()
        }
        return {"kind": "calendar#colors", "updated": "2012-02-14T00:00:00.000Z", **palettes}

    @endpoint("users.get", "read")
    def get_user_by_email(
        self, email: Annotated[str, Arg("The person's address.", refers="users", example="bob@example.com")]
    ) -> Json:
        """Look a person up in the directory: their name, time zone and primary calendar."""
        user = self.users.get(read_email("email", email))
        if user is None:
            raise not_found("user", email, "Check the spelling. People outside the directory can still be invited.")
        primary = self.primary_of(user.email)
        return {
            "id": user.id or user.email,
            "email": user.email,
            "name": user.name,
            "timeZone": user.time_zone,
            "primaryCalendarId": primary and primary.id,
        }

    def _setting(self, name: str, value: str) -> Json:
        return {"kind": "calendar#setting", "etag": etag(self.user.updated), "id": name, "value": value}


def settings_of(user: User) -> dict[str, str]:
    return {**_DEFAULT_SETTINGS, **user.settings, "timezone": user.time_zone}
