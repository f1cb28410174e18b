"""The mailbox and the two messaging apps, as a life fills them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import cycle
from operator import attrgetter

from benchmark.apps.contacts import Contact
from benchmark.apps.emails import Emails
from benchmark.apps.emails.records import Account, Email
from benchmark.apps.messages import Chats, Messages
from benchmark.apps.messages.records import Conversation, Message, Person
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.life import Life
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import AppData
from benchmark.simulation.plain import digest

_BY_TIME = attrgetter("timestamp")


def letter(chance: Chance, writer: Contact, reader: Contact, text: str) -> str:
    """The text between a greeting and a signature."""
    letters = words("letters")
    greeting = chance.vary(letters["greeting"]).format(to=reader.first_name)
    return f"{greeting}\n\n{text}\n\n{chance.vary(letters['closing'])}\n{writer.first_name}"


def messaging_id(app: str, person: Contact) -> str:
    return str(person.phone) if app == Messages.__name__ else f"u{digest(person.contact_id)[:10]}"


class Mailbox:
    def __init__(self, life: Life) -> None:
        self.life = life
        self.folders: dict[str, list[Email]] = {"inbox": [], "sent": [], "draft": [], "trash": []}

    def receive(
        self, sender: str, subject: str, text: str, at: datetime, cc: Sequence[Contact] = (), folder: str = "inbox"
    ) -> Email:
        email = Email(
            email_id=self.life.chance.id(),
            sender=sender,
            recipients=(str(self.life.user.email),),
            cc=tuple(str(person.email) for person in cc),
            subject=subject,
            content=text,
            timestamp=at.timestamp(),
            is_read=self.life.chance.odds(0.95 if self.life.today - at > timedelta(days=4) else 0.4),
        )
        self.folders[folder].append(email)
        return email

    def answer(self, original: Email, person: Contact, text: str) -> None:
        life = self.life
        reply = Email(
            email_id=life.chance.id(),
            sender=str(life.user.email),
            recipients=(original.sender,),
            subject=f"Re: {original.subject}",
            content=letter(life.chance, life.user, person, text),
            parent_id=original.email_id,
            timestamp=original.timestamp + life.chance.number(300, 7200),
            is_read=True,
        )
        self.folders["draft" if life.chance.odds(0.06) else "sent"].append(reply)

    def add_circulars(self) -> None:
        life = self.life
        # The first is from yesterday, which is how a family finds the world's date.
        for days in [1, *[life.days_of_history] * 30 * life.size]:
            circular = life.chance.pick(words("letters")["circulars"])
            sender, subject, text = (life.write(circular[part]) for part in ("sender", "subject", "text"))
            folder = "trash" if days > 1 and life.chance.odds(0.2) else "inbox"
            self.receive(sender, subject, text, life.some_time_ago(days), folder=folder)

    def app(self) -> AppData:
        folders = {name: sorted(emails, key=_BY_TIME) for name, emails in self.folders.items()}
        return AppData.of(Emails, account=Account(user_email=str(self.life.user.email)), **folders)


class Messenger:
    """One messaging app. Every contact is on it."""

    def __init__(self, life: Life, app_type: type[Messages] | type[Chats]) -> None:
        self.life, self.app_type = life, app_type
        self._ids = {person: messaging_id(app_type.__name__, person) for person in (life.user, *life.contacts)}
        self._threads: dict[tuple[str | None, tuple[Contact, ...]], list[Message]] = {}

    def talk(self, others: Sequence[Contact], lines: Sequence[str], at: datetime, title: str | None = None) -> None:
        """The first of the others opens, and the user answers."""
        chance, sent = self.life.chance, at.timestamp()
        thread = self._threads.setdefault((title, tuple(sorted(others, key=attrgetter("contact_id")))), [])
        for speaker, line in zip(cycle([others[0], self.life.user, others[-1]]), lines):
            thread.append(Message(sender_id=self._ids[speaker], message_id=chance.id(), timestamp=sent, content=line))
            sent += chance.number(20, 900)

    def add_small_talk(self) -> None:
        life = self.life
        for _ in range(20 * life.size):
            lines = [life.write(line) for line in life.chance.pick(words("letters")["small_talk"])]
            self.talk([life.chance.pick(life.contacts)], lines, life.some_time_ago())

    def app(self) -> AppData:
        conversations = [
            Conversation(
                conversation_id=self.life.chance.id(),
                participant_ids=tuple(self._ids[person] for person in (self.life.user, *others)),
                title=title or others[0].full_name,
                messages=tuple(sorted(messages, key=_BY_TIME)),
            )
            for (title, others), messages in self._threads.items()
        ]
        return AppData.of(
            self.app_type,
            people=[Person(user_id=user_id, name=person.full_name) for person, user_id in self._ids.items()],
            conversations=conversations,
            account={"current_user_id": self._ids[self.life.user]},
        )
