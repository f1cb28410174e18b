"""E-mail in a draft."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from benchmark.apps.contacts import Contact
from benchmark.apps.emails.records import Email
from benchmark.library.drafting.draft import Draft, result
from benchmark.library.drafting.wording import Checked, titled
from benchmark.library.worlds.personal.correspondence import letter

Party = Contact | str
"""A person, whose e-mails get a greeting and a signature, or a bare address."""


class MailDraft:
    """Subjects and texts that are planted or arrive are varied. An e-mail is a record, or the placeholder of its id."""

    def __init__(self, draft: Draft, user: Contact) -> None:
        self._draft, self._user = draft, user

    def plant(
        self,
        sender: Party,
        subject: str,
        text: str,
        at: datetime,
        *,
        cc: Iterable[Party] = (),
        attachments: Mapping[str, str] | None = None,
        folder: str = "inbox",
    ) -> Email:
        """`attachments` are texts by file name."""
        email = Email(
            email_id=self._draft.chance.id(),
            sender=_address(sender),
            recipients=(_address(self._user),),
            cc=tuple(map(_address, cc)),
            subject=self._draft.chance.vary(subject),
            content=self._written(sender, self._user, text),
            attachments={name: b64encode(content.encode()).decode() for name, content in (attachments or {}).items()},
            timestamp=at.timestamp(),
            is_read=self._draft.chance.odds(0.6),
        )
        return self._draft.put("Emails", folder, email)

    def plant_sent(
        self, to: Iterable[Party], subject: str, text: str, at: datetime, parent: Email | None = None
    ) -> Email:
        readers = list(to)
        email = Email(
            email_id=self._draft.chance.id(),
            sender=_address(self._user),
            recipients=tuple(map(_address, readers)),
            subject=self._draft.chance.vary(subject),
            content=self._written(self._user, readers[0] if len(readers) == 1 else "", text),
            parent_id=parent.email_id if parent else None,
            timestamp=at.timestamp(),
            is_read=True,
        )
        return self._draft.put("Emails", "sent", email)

    def arrives(self, sender: Party, subject: str, text: str, **timing: Any) -> str:
        content = self._written(sender, self._user, text)
        args = {"sender": _address(sender), "subject": self._draft.chance.vary(subject), "content": content}
        return self._draft.event("Emails__send_email_to_user_only", args, **timing)

    def answers(self, sender: Party, sent: str, text: str, **timing: Any) -> str:
        """An event: the answer to the e-mail that the reference write `sent` sends."""
        args = {
            "sender": _address(sender),
            "email_id": result(sent),
            "content": self._written(sender, self._user, text),
        }
        return self._draft.event("Emails__reply_to_email_from_user", args, **timing)

    def expect_send(
        self,
        to: Iterable[Party],
        subject: str | Checked,
        content: Checked,
        *,
        cc: Iterable[Party] = (),
        attachments: Iterable[str] = (),
        **timing: Any,
    ) -> str:
        """A subject given as plain text is one that the task dictates."""
        args = {
            "recipients": list(map(_address, to)),
            "subject": titled(subject) if isinstance(subject, str) else subject,
            "content": content,
            "cc": list(map(_address, cc)) or None,
            "attachment_paths": list(attachments) or None,
        }
        return self._draft.expect("Emails__send_email", args, **timing)

    def expect_reply(
        self, email: Email | str, content: Checked, *, attachments: Iterable[str] = (), **timing: Any
    ) -> str:
        args = {**_which(email), "content": content, "attachment_paths": list(attachments) or None}
        return self._draft.expect("Emails__reply_to_email", args, **timing)

    def expect_forward(self, email: Email | str, to: Iterable[Party], **timing: Any) -> str:
        args = {**_which(email), "recipients": list(map(_address, to))}
        return self._draft.expect("Emails__forward_email", args, **timing)

    def _written(self, writer: Party, reader: Party, text: str) -> str:
        varied = self._draft.chance.vary(text)
        if isinstance(writer, str) or isinstance(reader, str):
            return varied
        return letter(self._draft.chance, writer, reader, varied)


def _address(party: Party) -> str:
    return party if isinstance(party, str) else str(party.email)


def _which(email: Email | str) -> dict[str, str]:
    return {"email_id": email if isinstance(email, str) else email.email_id}
