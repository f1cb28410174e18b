"""Sharing rules."""

import re
from dataclasses import replace
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from benchmark.apps.calendar_api.access import endpoint, latest
from benchmark.apps.calendar_api.arguments import (
    CalendarId,
    Id,
    PageSize,
    PageToken,
    SyncToken,
    etag,
    lower_case,
    present,
    read_email,
)
from benchmark.apps.calendar_api.calendar_list import CalendarList
from benchmark.apps.calendar_api.errors import forbidden, invalid, malformed, missing, not_found
from benchmark.apps.calendar_api.paging import Pager
from benchmark.apps.calendar_api.records import AclRule, Calendar, GranteeType, Role
from benchmark.simulation import Arg, Json

_Type = Annotated[GranteeType, Arg("Who is meant; 'default' is everyone, the public included.")]
_Value = Annotated[str, Arg("The user's or group's address, or the domain. Left out for 'default'.")]
_BOB = {"type": "user", "value": "bob@example.com"}


class Grantee(TypedDict):
    type: _Type
    value: NotRequired[_Value]


class PartOfGrantee(TypedDict, total=False):
    type: _Type
    value: _Value


RuleId = Annotated[Id, Arg("A rule's id, from list_acl_rules.", normal=lower_case, example="user:bob@example.com")]
GrantedRole = Annotated[
    Role,
    Arg(
        "freeBusyReader sees busy times; reader sees events, but not the details of private ones; "
        "writerWithoutPrivateAccess also edits those that are not private; writer edits all; owner also shares.",
        example="reader",
    ),
]
_SendNotifications = Annotated[bool, Arg("Whether the grantee is told by e-mail.", compare="ignored")]
_SAME_GRANTEE = Arg("The rule's grantee, which cannot change.", compare="ignored", example=_BOB)


class Acl(CalendarList):
    @endpoint("acl.list", "read")
    def list_acl_rules(
        self,
        calendarId: CalendarId,
        maxResults: PageSize = 100,
        pageToken: PageToken = None,
        showDeleted: Annotated[bool, Arg("Include deleted rules, which have the role 'none'.")] = False,
        syncToken: SyncToken = None,
    ) -> Json:
        """Who a calendar is shared with, and in which roles. Needs the writer role."""
        calendar, _ = self.open_calendar(calendarId, "writer")
        pager = Pager(f"acl/{calendar.id}", pageToken, syncToken)
        rules = self.rules_of(calendar)
        shown = [
            ((0, position, ""), rule)
            for position, rule in enumerate(rules)
            if (pager.is_new(rule.updated) if syncToken else showDeleted or rule.role != "none")
        ]
        return {"kind": "calendar#acl", **pager.page(shown, maxResults, _view, latest(rules))}

    @endpoint("acl.get", "read")
    def get_acl_rule(self, calendarId: CalendarId, ruleId: RuleId) -> Json:
        """One sharing rule of a calendar. Needs the writer role."""
        return _view(self._rule(self.open_calendar(calendarId, "writer")[0], ruleId))

    @endpoint("acl.insert", "write", sentence="shares {calendarId} with {scope} as {role}")
    def insert_acl_rule(
        self,
        calendarId: CalendarId,
        scope: Annotated[Grantee, Arg("Who gets access.", normal=lower_case, example=_BOB)],
        role: GrantedRole,
        sendNotifications: _SendNotifications = True,
    ) -> Json:
        """Share a calendar. A grantee who has a rule already gets the new role. Needs the owner role."""
        calendar, _ = self.open_calendar(calendarId, "owner")
        return self._grant(calendar, rule_for(calendar, scope["type"], scope.get("value", ""), role))

    @endpoint("acl.update", "write", sentence="changes the rule {ruleId} of {calendarId}")
    def update_acl_rule(
        self,
        calendarId: CalendarId,
        ruleId: RuleId,
        scope: Annotated[Grantee, _SAME_GRANTEE],
        role: GrantedRole | None = None,
        sendNotifications: _SendNotifications = True,
    ) -> Json:
        """Replace a sharing rule, to give its grantee another role. Needs the owner role."""
        return self._regrant(calendarId, ruleId, {**scope}, role)

    @endpoint("acl.patch", "write", sentence="changes the rule {ruleId} of {calendarId}")
    def patch_acl_rule(
        self,
        calendarId: CalendarId,
        ruleId: RuleId,
        scope: Annotated[PartOfGrantee | None, _SAME_GRANTEE] = None,
        role: GrantedRole | None = None,
        sendNotifications: _SendNotifications = True,
    ) -> Json:
        """Change the role in a sharing rule. Needs the owner role."""
        return self._regrant(calendarId, ruleId, scope or {}, role)

    @endpoint("acl.delete", "write", sentence="deletes the rule {ruleId} of {calendarId}")
    def delete_acl_rule(self, calendarId: CalendarId, ruleId: RuleId) -> Json:
        """Stop sharing a calendar with a rule's grantee. Needs the owner role."""
        self._regrant(calendarId, ruleId, {}, "none")
        return {}

    def rules_of(self, calendar: Calendar) -> list[AclRule]:
        """The owner's first."""
        owners = AclRule(calendar_id=calendar.id, grantee=calendar.owner, role="owner")
        stored = {rule.key: rule for rule in self.acl_rules.values() if rule.calendar_id == calendar.id}
        return [replace(stored.pop(owners.key, owners), role="owner"), *stored.values()]

    def save_rule(self, calendar: Calendar, rule: AclRule) -> AclRule:
        if rule.scope == f"user:{calendar.owner}":
            if rule.role == "owner":
                return self.rules_of(calendar)[0]
            message = f"{calendar.owner} owns the calendar, and that cannot be changed."
            raise forbidden("cannotChangeOwnerAcl", message, "Leave the owner's rule as it is.")
        old = self.acl_rules.get(rule.key)
        if old and old.role == rule.role:
            return old
        entries = [entry for entry in self.list_entries.values() if entry.calendar_id == calendar.id]
        roles = [self.role_of(entry.user, calendar) for entry in entries]
        saved = self.acl_rules.put(
            replace(old or rule, role=rule.role, updated=self.next_stamp(self.acl_rules.values()))
        )
        self.calendar_changed("acl", calendar)
        for entry, role in zip(entries, roles, strict=True):
            if not entry.deleted and self.role_of(entry.user, calendar) != role:
                self.touch_entry(entry)
        return saved

    def _rule(self, calendar: Calendar, rule_id: str) -> AclRule:
        for rule in self.rules_of(calendar):
            if rule.role != "none" and (rule_id == rule.id or rule_id.lower() == rule.scope):
                return rule
        raise not_found("sharing rule", rule_id, "Use an id from list_acl_rules, such as user:bob@example.com.")

    def _regrant(self, calendar_id: str, rule_id: str, scope: PartOfGrantee, role: Role | None) -> Json:
        calendar, _ = self.open_calendar(calendar_id, "owner")
        rule = self._rule(calendar, rule_id)
        named = rule_for(calendar, scope.get("type", rule.type), scope.get("value", rule.grantee), rule.role)
        if named.key != rule.key:
            raise invalid("scope", f"the rule is for {rule.scope}; to share with someone else, insert another rule")
        return self._grant(calendar, replace(rule, role=role or rule.role))

    def _grant(self, calendar: Calendar, rule: AclRule) -> Json:
        if rule.scope == f"user:{self.user.email}" and rule.role != "owner":
            raise forbidden("cannotChangeOwnAcl", "Nobody can change their own role.", "Ask another owner to do it.")
        return _view(self.save_rule(calendar, rule))


def rule_for(calendar: Calendar, kind: GranteeType, value: str, role: Role) -> AclRule:
    if kind == "default":
        value = ""
    elif not value:
        raise missing("scope.value", f"a rule of the type {kind} names its grantee")
    elif kind != "domain":
        value = read_email("scope.value", value)
    elif not re.fullmatch(r"(?:[\w-]{1,63}\.){1,8}[\w-]{1,63}", value):
        raise malformed("scope.value", value, "a domain", "example.com")
    return AclRule(calendar_id=calendar.id, type=kind, grantee=value.lower(), role=role)


def _view(rule: AclRule) -> Json:
    return {
        "kind": "calendar#aclRule",
        "etag": etag(rule.updated),
        "id": rule.id or rule.scope,
        "scope": present(type=rule.type, value=rule.grantee),
        "role": rule.role,
    }
