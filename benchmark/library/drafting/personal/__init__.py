"""The draft of a scenario in a personal world.

In each app, `plant…` puts a record in the world before the start, `expect_…` adds a write to the reference, and
`…arrives` is an event. The last two take the timing of `Draft.expect` and `Draft.event`, and return the node's id.
"""

from datetime import datetime, timedelta

from benchmark.apps.dates import moment_of
from benchmark.library.chance import Chance
from benchmark.library.drafting.draft import Draft, Phrasing
from benchmark.library.drafting.personal.calendar import CalendarDraft
from benchmark.library.drafting.personal.contacts import ContactsDraft
from benchmark.library.drafting.personal.errands import CabsDraft, FilesDraft
from benchmark.library.drafting.personal.flats import FlatsDraft
from benchmark.library.drafting.personal.mail import MailDraft
from benchmark.library.drafting.personal.messaging import MessagingDraft
from benchmark.library.drafting.personal.shop import ShopDraft
from benchmark.simulation import World


class Personal(Draft):
    """`today` is the midnight before the start, `now`. Every time is in UTC."""

    world_kind = "personal"
    apps = ("Contacts", "Emails", "Messages", "Chats", "Calendar", "Shopping", "RentAFlat", "City", "Cabs", "Files")

    def __init__(self, world: World, chance: Chance, phrasing: Phrasing) -> None:
        super().__init__(world, chance, phrasing)
        last_mail = moment_of(max((email.timestamp for email in world.tables["Emails", "inbox"].values()), default=0))
        self.today = last_mail.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        self.now = self.today + timedelta(hours=8, minutes=chance.number(0, 50, 10))
        self.fields["instructions"] = "The user's clock and calendar are in UTC. Their weeks run from Monday to Sunday."
        self.contacts = ContactsDraft(self)
        self.user = self.contacts.user
        self.mail = MailDraft(self, self.user)
        self.messages = MessagingDraft(self, "Messages", self.user)
        self.chats = MessagingDraft(self, "Chats", self.user)
        self.calendar = CalendarDraft(self)
        self.shop = ShopDraft(self)
        self.flats = FlatsDraft(self)
        self.cabs = CabsDraft(self)
        self.files = FilesDraft(self)

    def day(self, days: int, hour: float = 0) -> datetime:
        """So many days from today, at an hour such as 14.5."""
        return self.today + timedelta(days=days, hours=hour)

    def next_week(self, weekday: int, hour: float = 0) -> datetime:
        """A day of next week, from Monday as 0."""
        return self.day(7 - self.today.weekday() + weekday, hour)

    def ago(self, days: int) -> datetime:
        """Some time in the waking hours of an earlier day."""
        return self.day(-days, 8) + timedelta(seconds=self.chance.number(0, 12 * 3600))

    def messenger(self) -> MessagingDraft:
        """Messages or Chats, by chance. A task names it by its `app`."""
        return self.chance.pick([self.messages, self.chats])
