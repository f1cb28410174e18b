"""A Gaia2 document's apps as a world. Scenarios of one universe share their converted apps."""

from weakref import WeakValueDictionary

from benchmark.apps.files import Files
from benchmark.apps.messages import Chats, Messages
from benchmark.formats.gaia2 import file_tree
from benchmark.formats.gaia2.document import AppState, Augmentation, Gaia2Document
from benchmark.formats.gaia2.file_tree import Contents, Warn
from benchmark.formats.gaia2.states import TABLES_OF
from benchmark.simulation import App, AppData, InputError, World
from benchmark.simulation.plain import digest

_OUR_KINDS = {app_type.__name__: app_type for app_type in (*TABLES_OF, Files)}
_KIND_OF_CLASS = {
    "SandboxLocalFileSystem": "Files",
    "VirtualFileSystem": "Files",
    "ContactsApp": "Contacts",
    "EmailClientV2": "Emails",
    "EmailClientApp": "Emails",
    "Mail": "Emails",
    "MessagingAppV2": "Messages",
    "CalendarApp": "Calendar",
    "ApartmentListingApp": "RentAFlat",
    "ShoppingApp": "Shopping",
    "CabApp": "Cabs",
    "CityApp": "City",
}
_LEFT_OUT_BY_GAIA2 = "SandboxLocalFileSystem"

_converted: WeakValueDictionary[str, AppData] = WeakValueDictionary()
"""By the digest of what each was converted from, for as long as anything else holds it."""


def read_world(document: Gaia2Document, files: Contents, warn: Warn) -> World:
    apps = [app for app in document.apps or () if app.name != _LEFT_OUT_BY_GAIA2]
    if not apps:
        fault = "there are none, as in a trace that leaves its world in the dataset; import the dataset's scenario"
        raise InputError((("apps",), fault))
    if unknown := [app for app in apps if _kind_of(app) is None]:
        names = (
            app.name if app.class_name in (None, app.name) else f"{app.name} ({app.class_name})" for app in unknown
        )
        raise InputError((("apps",), f"these are not among Gaia2's apps: {', '.join(names)}"))
    noise = document.augmentation or Augmentation()
    return World(
        _read_apps(apps, files, warn, "apps"),
        _read_apps(noise.apps or [], None, lambda _: None, "augmentation", "apps"),
        noise.tool_names_mapping or {},
        noise.tool_descriptions_mapping or {},
    )


def _kind_of(app: AppState) -> type[App] | None:
    class_name = app.class_name or app.name
    kind = _OUR_KINDS.get(_KIND_OF_CLASS.get(class_name, class_name))
    if kind is not Messages or app.name == "Messages":
        return kind
    # One class of ARE's serves both of our messaging apps.
    return Chats if app.name == "Chats" or (app.app_state or {}).get("mode") == "NAME" else kind


def _read_apps(apps: list[AppState], files: Contents, warn: Warn, *location: str) -> dict[str, AppData]:
    read = {}
    for app in apps:
        try:
            if app.name in read:
                raise InputError("two apps have this name")
            if kind := _kind_of(app):
                read[app.name] = _read_app(kind, app, files, warn)
        except InputError as error:
            raise error.within(*location, app.name) from None
    return read


def _read_app(kind: type[App], app: AppState, files: Contents, warn: Warn) -> AppData:
    state = app.app_state or {}
    entries = file_tree.entries_of(state, files, warn) if kind is Files else None
    key = digest([kind.__name__, state if entries is None else ascii(entries)])
    if (data := _converted.get(key)) is None:
        tables = TABLES_OF[kind](state) if entries is None else file_tree.tables_of(entries)
        data = _converted[key] = AppData.of(kind).with_records({name: rows for name, rows in tables.items() if rows})
    return data
