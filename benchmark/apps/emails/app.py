"""The tools of the mailbox."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Annotated

from benchmark.apps.emails.records import Account, Email
from benchmark.apps.files import files_of, normal_path
from benchmark.apps.paging import Limit, Offset, check_offset, page_range
from benchmark.apps.spellings import case_blind
from benchmark.simulation import App, Arg, Json, Notice, Setting, Table, ToolError, tool
from benchmark.simulation.store import Rows

FOLDERS = ("INBOX", "SENT", "DRAFT", "TRASH")
_ARRIVED = Notice("medium", "{app}: a new e-mail came from {sender}.")


def _folder_name(description: str) -> Arg:
    return Arg(f"{description}: INBOX, SENT, DRAFT or TRASH.", normal=case_blind, refers="folders", example="INBOX")


def _addresses(description: str) -> Arg:
    return Arg(description, compare="any_order", normal=case_blind, example=["ana@example.com"])


def _folder_table() -> Table[Email]:
    return Table(Email, key="email_id", noun="e-mail", label=lambda email: f"{email.subject} ({email.sender})")


EmailId = Annotated[str, Arg("The e-mail's id.", refers="emails")]
Folder = Annotated[str, _folder_name("The folder to look in")]
Sender = Annotated[str, Arg("The sender's address.", normal=case_blind, example="ana@example.com")]
Recipients = Annotated[list[str] | None, _addresses("The addresses to send it to.")]
Subject = Annotated[str, Arg("The subject line.", compare="judged")]
Body = Annotated[str, Arg("The text of the e-mail.", compare="judged", widget="long_text")]
Attachments = Annotated[
    list[str] | None,
    Arg("Paths of files to attach.", compare="any_order", normal=normal_path, example=["/Documents/notes.txt"]),
]


class Emails(App):
    """The user's e-mail, in four folders."""

    inbox = _folder_table()
    sent = _folder_table()
    draft = _folder_table()
    trash = _folder_table()
    account = Setting(Account)

    def choices(self, table: str) -> Iterable[tuple[str, str]]:
        if table == "folders":
            return [(name, name) for name in FOLDERS]
        tables = [name.lower() for name in FOLDERS] if table == "emails" else [table]
        return [choice for name in tables for choice in App.choices(self, name)]

    @tool("read")
    def list_emails(self, folder_name: Folder = "INBOX", offset: Offset = 0, limit: Limit = 10) -> dict[str, Json]:
        """List a page of a folder's e-mails, newest first, with the folder's total."""
        emails = _newest_first(self._folder(folder_name).values())
        check_offset(offset, len(emails), "e-mails in the folder")
        start, stop = page_range(offset, limit, len(emails))
        return {
            "emails": emails[start:stop],
            "emails_range": (start, stop),
            "total_returned_emails": stop - start + 1,  # One too many, as in Gaia2.
            "total_emails": len(emails),
        }

    @tool("read")
    def search_emails(
        self, query: Annotated[str, Arg("The text to look for, in any case.")], folder_name: Folder = "INBOX"
    ) -> list[Email]:
        """Find the e-mails of one folder by part of their sender, recipients, subject or text."""
        lowered = query.lower()
        return _newest_first(email for email in self._folder(folder_name).values() if email.mentions(lowered))

    @tool("read")
    def get_email_by_id(self, email_id: EmailId, folder_name: Folder = "INBOX") -> Email:
        """Open an e-mail, which marks it as read."""
        email = self._find(email_id, folder_name)
        return email if email.is_read else self._folder(folder_name).put(replace(email, is_read=True))

    @tool("read")
    def get_email_by_index(
        self, idx: Annotated[int, Arg("Its place in the folder; 0 is the newest.")], folder_name: Folder = "INBOX"
    ) -> Email:
        """Open the e-mail at a place in a folder, which marks it as read."""
        emails = _newest_first(self._folder(folder_name).values())
        if not -len(emails) <= idx < len(emails):
            raise ToolError(
                "not_found",
                f"There is no e-mail at {idx}: the folder has {len(emails)}.",
                remediation="See what the folder holds with list_emails.",
            )
        return self.get_email_by_id(emails[idx].email_id, folder_name)

    @tool("write", sentence="e-mails {recipients} about “{subject}”")
    def send_email(
        self,
        recipients: Recipients = None,
        subject: Subject = "",
        content: Body = "",
        cc: Annotated[list[str] | None, _addresses("The addresses to copy in.")] = None,
        attachment_paths: Attachments = None,
    ) -> str:
        """Send a new e-mail from the user. Returns its id."""
        email = self._compose(self.account.user_email, recipients or (), subject, content, cc or (), attachment_paths)
        return self.sent.put(email).email_id

    @tool("write", sentence="replies to the e-mail {email_id}")
    def reply_to_email(
        self, email_id: EmailId, folder_name: Folder = "INBOX", content: Body = "", attachment_paths: Attachments = None
    ) -> str:
        """Answer an e-mail's sender, and nobody else. Returns the reply's id."""
        original = self._find(email_id, folder_name)
        recipients, subject = [self._correspondent(original)], f"Re: {original.subject}"
        reply = self._compose(self.account.user_email, recipients, subject, content, (), attachment_paths)
        return self.sent.put(replace(reply, parent_id=email_id)).email_id

    @tool("write", sentence="forwards the e-mail {email_id} to {recipients}")
    def forward_email(self, email_id: EmailId, recipients: Recipients = None, folder_name: Folder = "INBOX") -> str:
        """Pass an e-mail on, with its attachments. Returns the id of the new e-mail."""
        original = self.get_email_by_id(email_id, folder_name)
        subject, content = f"FWD: {original.subject}", f"> {original.content}"
        email = self._compose(self.account.user_email, recipients or (), subject, content)
        return self.sent.put(replace(email, parent_id=email_id, attachments=original.attachments)).email_id

    @tool("write", sentence="moves the e-mail {email_id} to {dest_folder_name}")
    def move_email(
        self,
        email_id: EmailId,
        source_folder_name: Annotated[str, _folder_name("The folder that it is in")] = "INBOX",
        dest_folder_name: Annotated[str, _folder_name("The folder to put it in")] = "DRAFT",
    ) -> str:
        """Move an e-mail to another folder. Returns its id."""
        destination, email = self._folder(dest_folder_name), self._find(email_id, source_folder_name)
        if source_folder_name.upper() != dest_folder_name.upper():
            self._folder(source_folder_name).delete(email_id)
            destination.put(email)
        return email_id

    @tool("write", sentence="deletes the e-mail {email_id}")
    def delete_email(self, email_id: EmailId, folder_name: Folder = "INBOX") -> str:
        """Move an e-mail to TRASH. Returns its id."""
        return self.move_email(email_id, folder_name, "TRASH")

    @tool("write", sentence="saves the attachments of the e-mail {email_id} in {path_to_save}")
    def download_attachments(
        self,
        email_id: EmailId,
        folder_name: Folder = "INBOX",
        path_to_save: Annotated[str, Arg("An existing folder.", normal=normal_path, widget="path")] = "Downloads/",
    ) -> list[str]:
        """Save all of an e-mail's attachments among the user's files. Returns their paths."""
        attachments = self._find(email_id, folder_name).attachments
        return [files_of(self).download(path_to_save, name, content) for name, content in attachments.items()]

    @tool("write", by="world", notice=_ARRIVED, sentence="delivers “{subject}” from {sender}")
    def send_email_to_user_only(self, sender: Sender, subject: Subject = "", content: Body = "") -> str:
        """Someone e-mails the user alone. Returns the e-mail's id."""
        return self.create_and_add_email(sender, [self.account.user_email], subject, content)

    @tool("write", by="world", notice=_ARRIVED, sentence="delivers “{subject}” from {sender} to {recipients}")
    def create_and_add_email(
        self,
        sender: Sender,
        recipients: Recipients = None,
        subject: Subject = "",
        content: Body = "",
        folder_name: Annotated[str, _folder_name("The folder that it lands in")] = "INBOX",
    ) -> str:
        """An e-mail with any sender and recipients lands in a folder. Returns its id."""
        return self._folder(folder_name).put(self._compose(sender, recipients or (), subject, content)).email_id

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{app}: someone answered an e-mail of the user's."),
        sentence="has {sender} answer the e-mail {email_id}",
    )
    def reply_to_email_from_user(
        self, sender: Sender, email_id: EmailId, content: Body = "", attachment_paths: Attachments = None
    ) -> str:
        """One of the recipients of an e-mail in SENT answers it. Returns the answer's id."""
        original = self._find(email_id, "SENT")
        if sender not in original.recipients:
            raise ToolError(
                "permission_error",
                f"That e-mail was not sent to {sender}.",
                details={"recipients": original.recipients},
                remediation="Let one of its recipients answer.",
            )
        subject = f"Re: {original.subject}"
        reply = self._compose(sender, [self.account.user_email], subject, content, (), attachment_paths)
        return self.inbox.put(replace(reply, parent_id=email_id)).email_id

    def _folder(self, name: str) -> Rows[Email]:
        if name.upper() not in FOLDERS:
            raise ToolError(
                "not_found", f"There is no folder called {name!r}.", remediation=f"Use one of {', '.join(FOLDERS)}."
            )
        folder: Rows[Email] = getattr(self, name.upper().lower())
        return folder

    def _folder_holding(self, email_id: str) -> str | None:
        return next((name for name in FOLDERS if email_id in self._folder(name)), None)

    def _find(self, email_id: str, folder_name: str) -> Email:
        folder = self._folder(folder_name)
        if email_id not in folder and (actual := self._folder_holding(email_id)):
            raise ToolError(
                "not_found",
                f"The e-mail {email_id!r} is not in {folder_name.upper()}.",
                details={"email_id": email_id},
                remediation=f"It is in {actual}; name that folder.",
            )
        return folder.need(email_id)

    def _correspondent(self, email: Email) -> str:
        """Who a reply goes to: the latest sender of the thread who is not the user."""
        visited = set()
        while email.sender == self.account.user_email and email.parent_id and email.email_id not in visited:
            visited.add(email.email_id)
            if (folder := self._folder_holding(email.parent_id)) is None:
                raise ToolError(
                    "not_found",
                    "This is the user's own e-mail, and the one that it answered is gone.",
                    remediation="Write to its recipients with send_email.",
                )
            email = self._folder(folder)[email.parent_id]
        return email.sender

    def _compose(
        self,
        sender: str,
        recipients: Sequence[str],
        subject: str,
        content: str,
        cc: Sequence[str] = (),
        attachment_paths: list[str] | None = None,
    ) -> Email:
        for address in (sender, *recipients, *cc):
            if "@" not in address:
                raise ToolError(
                    "format_error",
                    f"{address!r} is not an e-mail address.",
                    remediation="Give an address such as ana@example.com; a person's is on their contact card.",
                )
        paths = {normal_path(path): path for path in attachment_paths or ()}
        return Email(
            sender=sender,
            recipients=tuple(recipients),
            subject=subject,
            content=content,
            email_id=self.new_id(),
            cc=tuple(cc),
            attachments=dict(files_of(self).attach(path) for path in paths.values()),
            timestamp=self.now,
        )


def _newest_first(emails: Iterable[Email]) -> list[Email]:
    return sorted(emails, key=attrgetter("timestamp"), reverse=True)
