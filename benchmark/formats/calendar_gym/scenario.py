"""A gym's scenario file as one of our scenarios: graded by its final state, with no reference."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import cast

from benchmark.apps.calendar_api import CalendarApi, User
from benchmark.formats.calendar_gym.config import Config, DatabaseVerifier, ResponseVerifier, Server, Verifier
from benchmark.formats.calendar_gym.seed import APP, DEFAULT_START, Seed, default_seed, read_seed
from benchmark.scenario import Scenario, ScenarioDocument
from benchmark.scenario.text import decode
from benchmark.simulation import InputError, Json

_TOOLS = [name for name, tool in CalendarApi.tools.items() if tool.for_agent]


def read_scenario(
    document: Json, *, name: str, start: datetime | None = None, beside: Callable[[str], bytes] | None = None
) -> Scenario:
    """`name` is for a file with no `task_id`. `beside` reads a file that it names, or raises InputError.

    A `start` with no offset is in the acting user's time zone.
    """
    config = Config.from_json(document)
    server = _calendar_server(config)
    began = start or DEFAULT_START
    seed = _seed(server.seed_database_file.strip(), began, beside)
    user = _acting_user(server, seed)
    offered = [t for t in _TOOLS if t in (config.selected_tools or _TOOLS) and t not in config.restricted_tools]
    if not offered:
        raise InputError((("restricted_tools",), "it leaves the agent no tool"))
    assumed = "" if start else f" The file has no date and none was given, so it starts on {began:%Y-%m-%d}."
    fields = {
        "name": str(config.task_id) or name,
        "description": f"Imported from a Calendar Gym file.{assumed}",
        "tags": ["calendar", "calendar-gym"],
        "start": began,
        "time_zone": server.header("defaulttimezone", "timezone") or user.time_zone,
        "as": user.email,
        "offer": [] if offered == _TOOLS else offered,
        "instructions": config.system_prompt,
        "task": config.user_prompt,
        "graded_by": "state",
    }
    app = cast(CalendarApi, seed.world.open(APP, now=ScenarioDocument.from_json(fields).start_time))
    return Scenario(ScenarioDocument.from_json({**fields, "checks": _checks(config.verifiers, app)}), seed.world)


def _calendar_server(config: Config) -> Server:
    if len(config.gym_servers_config) > 1:
        raise InputError((("gym_servers_config",), "it names several servers, and only the calendar is simulated"))
    if config.selected_tools and not set(config.selected_tools).intersection(_TOOLS):
        raise InputError((("selected_tools",), "none is a calendar tool, and only the calendar gym is simulated"))
    return config.gym_servers_config[0] if config.gym_servers_config else config


def _seed(file: str, start: datetime, beside: Callable[[str], bytes] | None) -> Seed:
    if not file:
        return default_seed(start)
    try:
        if not file.lower().endswith(".sql"):
            raise InputError("a seed's name ends in .sql")
        if beside is None:
            raise InputError("it did not come with the scenario; put both in one zip file")
        return read_seed(decode(beside(file)), start)
    except InputError as error:
        raise InputError((("seed_database_file",), f"{file[:200]}: {error.reason}")) from None


def _acting_user(server: Server, seed: Seed) -> User:
    """The owner of the token, else whoever the file names, else the first user, as in the gym."""
    users: list[User] = list(seed.world.tables[APP, "users"].values())
    token = server.header("accesstoken") or server.access_token
    named = seed.emails_by_token.get(token) or server.header(
        "actinguseremail", "useremail", "email", "actinguserid", "userid"
    )
    if named is None:
        return users[0]
    for user in users:
        if named.lower() == user.email or named == user.id:
            return user
    raise InputError((("context",), f"the seed has no user {named[:200]!r}"))


def _checks(verifiers: list[Verifier], app: CalendarApi) -> list[Json]:
    checks = []
    seen = Counter[str]()
    for position, verifier in enumerate(verifiers):
        name = verifier.name or f"Verifier {position + 1}"
        seen[name] += 1
        try:
            checks.append({"name": name if seen[name] == 1 else f"{name} ({seen[name]})", **_check(verifier, app)})
        except InputError as error:
            raise error.within("verifiers", position, "validation_config") from None
    return checks


def _check(verifier: Verifier, app: CalendarApi) -> dict[str, Json]:
    """Queries are run once here, so that a faulty one is refused now and not after every episode."""
    if isinstance(verifier, DatabaseVerifier):
        state = verifier.validation_config
        expected = _as_typed(state.expected_value, app.query(state.query))
        return {
            "kind": "sql",
            "app": APP,
            "query": state.query,
            "expected": expected,
            "comparison": state.comparison_type,
        }
    if isinstance(verifier, ResponseVerifier):
        response = verifier.validation_config
        if response.sql_query:
            app.query(response.sql_query)
        bar = f"Accept a reply that deserves at least {response.minimum_comparison_value:g} on a scale from 1 to 10."
        criterion = f"{response.comparison_prompt}\n{bar}"
        return {"kind": "answer", "criterion": criterion, "app": APP, "query": response.sql_query}
    calls = verifier.validation_config
    tools = calls.expected_tools or calls.selected_tools
    return {"kind": "called", "tools": tools, "minimum_calls": calls.minimum_tool_calls}


def _as_typed(expected: Json, rows: list[dict[str, Json]]) -> Json:
    """Some files write a count as "1", which no count could ever equal."""
    gives_number = bool(rows) and [type(cell) for cell in rows[0].values()] in ([int], [float])
    if gives_number and isinstance(expected, str) and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,18})?", expected.strip()):
        return float(expected) if "." in expected else int(expected)
    return expected
