"""The app's tables, and who may do what with them: tokens, scopes and roles."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, wraps
from typing import Any, Literal, Protocol, TypeVar, cast, get_args

from benchmark.apps.calendar_api import scopes
from benchmark.apps.calendar_api.errors import forbidden, not_found
from benchmark.apps.calendar_api.records import AclRule, Calendar, Channel, Event, Group, ListEntry, Role, SeedRow, User
from benchmark.simulation import App, Json, Table, ToolError, tool
from benchmark.simulation.errors import unknown

RANK: dict[str, int] = {role: rank for rank, role in enumerate(get_args(Role))}
EDITOR: Role = "writerWithoutPrivateAccess"
"""The least role that may change events."""

Method = TypeVar("Method", bound=Callable[..., Any])


class Dated(Protocol):
    @property
    def updated(self) -> float: ...


class Access(App):
    users = Table(User, key="email", noun="user", label=lambda user: user.name or user.email)
    groups = Table(Group, key="email", noun="group", label=lambda group: group.name or group.email)
    calendars = Table(Calendar, key="id", noun="calendar", label=lambda calendar: calendar.summary or calendar.id)
    list_entries = Table(ListEntry, key="key", noun="list entry", label=lambda e: f"{e.calendar_id} for {e.user}")
    acl_rules = Table(AclRule, key="key", noun="rule", label=lambda r: f"{r.scope} as {r.role} on {r.calendar_id}")
    events = Table(Event, key="id", noun="event", label=lambda event: f"{event.summary} ({event.start[:10]})".strip())
    channels = Table(Channel, key="id", noun="channel", label=lambda channel: f"{channel.resource} ({channel.id})")
    seed_rows = Table(SeedRow, key="key", noun="seed row", label=lambda row: row.key)

    _method = ""
    _admitted_by: frozenset[str] | None = None
    """The caller's scopes that admit this call. None means every scope."""

    @cached_property
    def user(self) -> User:
        """Who acts."""
        identity = self.caller.identity
        user = next(iter(self.users.values()), None) if identity is None else self.users.get(identity.lower())
        if user is None:
            message = f"{identity or 'The caller'} has no calendar account."
            raise forbidden("authError", message, "Tell the user that you cannot sign in.", status=401)
        return user

    def caller_problem(self) -> str | None:
        identity = self.caller.identity
        if identity is not None and identity.lower() not in self.users:
            return unknown("calendar user", identity, list(self.users))
        for scope in self.caller.scopes or ():
            if scopes.short_names([scope]).isdisjoint(scopes.SCOPES):
                spellings = [name for short in scopes.SCOPES for name in (short, scopes.full_name(short))]
                return unknown("scope", scope, spellings)
        return None

    def authorize(self, method: str) -> None:
        if self.user.token_expired:
            message = f"The access token of {self.user.email} has expired."
            advice = "No call works until the user signs in again. Tell them what is done and what is left."
            raise forbidden("authError", message, advice, status=401)
        if self.caller.scopes is not None:
            self._method = method
            self._admitted_by = scopes.short_names(self.caller.scopes).intersection(scopes.SCOPES_BY_METHOD[method])
            if not self._admitted_by:
                raise self._missing_scope(f"The access token has no scope that allows {method}.")

    def primary_of(self, email: str) -> Calendar | None:
        named = self.calendars.get(email)
        if named and named.primary and named.owner == email:
            return named
        return next((c for c in self.calendars.values() if c.primary and c.owner == email), None)

    def find_calendar(self, given: str) -> Calendar | None:
        """By its id, by `primary`, or by the address of the user whose primary calendar it is."""
        if given == "primary":
            return self.primary_of(self.user.email)
        return self.calendars.get(given) or self.primary_of(given.lower())

    def role_of(self, email: str, calendar: Calendar) -> Role:
        """The highest role that any rule gives."""
        if calendar.owner == email:
            return "owner"
        grantees = ["default", f"user:{email}", f"domain:{email.rpartition('@')[2]}"]
        grantees += [f"group:{group.email}" for group in self.groups.values() if email in group.members]
        rules = self.acl_rules
        roles = [rules[key].role for grantee in grantees if (key := f"{calendar.id}/{grantee}") in rules]
        return max(roles, key=RANK.__getitem__, default="none")

    def open_calendar(self, given: str, least: Role) -> tuple[Calendar, Role]:
        """A calendar and the caller's role on it, as far as the token's scopes let that role be used."""
        calendar = self.find_calendar(given)
        role = self.role_of(self.user.email, calendar) if calendar else "none"
        if calendar is None or role == "none":
            advice = "Use an id from get_calendar_list, or 'primary'. Another person's calendar must be shared first."
            raise not_found("calendar", given, advice)
        usable = self._within_scopes(calendar, role)
        if RANK[role] < RANK[least]:
            raise self.missing_role(calendar, role, "writer" if least == EDITOR else least)
        return calendar, usable

    def missing_role(self, calendar: Calendar, role: Role, needed: Role) -> ToolError:
        return forbidden(
            "requiredAccessLevel",
            f"This needs the {needed} role on the calendar {calendar.id!r}, and {self.user.email} is a {role}.",
            f"Ask {calendar.owner}, who owns it, for the {needed} role, or tell the user that it cannot be done.",
            calendar_id=calendar.id,
            required_role=needed,
            current_role=role,
        )

    def next_stamp(self, records: Iterable[Dated]) -> float:
        """Now, or just after the latest change if the clock has not moved, so that sync tokens miss nothing."""
        return round(max(self.now, latest(records) + 0.001), 3)

    def _within_scopes(self, calendar: Calendar, role: Role) -> Role:
        if self._admitted_by is None:
            return role
        public = self.acl_rules.get(f"{calendar.id}/default")
        narrow: dict[str, Role] = {
            **dict.fromkeys(scopes.OWNED, role if role == "owner" else "none"),
            scopes.APP_CREATED: role if calendar.created_by_app else "none",
            scopes.PUBLIC: min(public.role, "reader", key=RANK.__getitem__) if public else "none",
            scopes.AVAILABILITY: "freeBusyReader",
        }
        usable = max((narrow.get(scope, role) for scope in self._admitted_by), key=RANK.__getitem__)
        if usable == "none":
            held = ", ".join(sorted(self._admitted_by))
            raise self._missing_scope(f"The scope {held} does not reach the calendar {calendar.id!r}.")
        return usable

    def _missing_scope(self, message: str) -> ToolError:
        accepted = [scopes.full_name(scope) for scope in scopes.SCOPES_BY_METHOD[self._method]]
        return forbidden(
            "insufficientPermissions",
            f"{message} It needs {accepted[0]}.",
            f"Trying again will not help. Ask the user to grant {accepted[0]}, or use a tool that your scopes allow.",
            required_scope=accepted[0],
            accepted_scopes=accepted,
            granted_scopes=sorted(map(scopes.full_name, scopes.short_names(self.caller.scopes or ()))),
        )


def latest(records: Iterable[Dated]) -> float:
    return max([record.updated for record in records], default=0.0)


def endpoint(
    method: str, operation: Literal["read", "write"], *, sentence: str = "", example: Mapping[str, Json] | None = None
) -> Callable[[Method], Method]:
    """An agent's tool that stands for one of Google's methods, and so needs a live token with a scope for it."""

    def declare(function: Method) -> Method:
        @wraps(function)
        def guarded(app: Access, /, **args: Json) -> Json:
            app.authorize(method)
            try:
                return function(app, **args)
            except ToolError as error:
                if error.error_type == "validation_error":
                    name = function.__name__
                    error.details["example"] = {"tool": name, "args": app.tools[name].correct_arguments}
                raise

        return cast(Method, tool(operation, sentence=sentence, example=example)(guarded))

    return declare
