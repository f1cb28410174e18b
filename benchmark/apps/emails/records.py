"""What a mailbox holds."""

from dataclasses import field
from functools import cached_property
from typing import Annotated

from benchmark.apps.dates import Timestamp
from benchmark.apps.record import record
from benchmark.simulation import Arg


@record
class Email:
    sender: str
    recipients: tuple[str, ...] = ()
    subject: str = ""
    content: Annotated[str, Arg(widget="long_text")] = ""
    email_id: str
    parent_id: Annotated[str | None, Arg("The e-mail that this one answers or forwards.")] = None
    cc: tuple[str, ...] = ()
    attachments: Annotated[dict[str, str], Arg("Contents in base64, by file name.")] = field(default_factory=dict)
    timestamp: Timestamp = 0.0
    is_read: bool = False

    def mentions(self, lowered: str) -> bool:
        return lowered in self._searched

    @cached_property
    def _searched(self) -> str:
        return "\0".join((self.sender, *self.recipients, self.subject, self.content)).lower()


@record
class Account:
    user_email: Annotated[str, Arg("The user's own address.")] = "user@example.com"
