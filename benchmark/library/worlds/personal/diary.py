"""Plans, and the traces that each leaves: an event, an e-mail, a chat, a note and a cab ride."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from benchmark.apps.cabs import Ride
from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.contacts import Contact
from benchmark.apps.files.records import File
from benchmark.library import prose
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.correspondence import Mailbox, Messenger, letter
from benchmark.library.worlds.personal.life import Life
from benchmark.library.worlds.personal.people import slug
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import Json

DAYS_AHEAD = 35

_FARES = {"Default": 1.0, "Premium": 2.0, "Van": 1.5}
_REMOTE = ("Video call", "Phone", "Home", "Desk")


def past_ride(chance: Chance, start: str, end: str, at: datetime, service: str = "Default") -> Ride:
    distance = chance.number(50, 190) / 10
    return Ride(
        ride_id=chance.id(),
        status="COMPLETED",
        service_type=service,
        start_location=start,
        end_location=end,
        price=round(distance * _FARES[service], 2),
        duration=float(round(distance * 1.2) + chance.number(1, 9)),
        time_stamp=at.timestamp(),
        distance_km=distance,
        delay=float(chance.number(3, 10)),
    )


class Diary:
    def __init__(self, life: Life, mailbox: Mailbox, messengers: Sequence[Messenger]) -> None:
        self.life, self.chance, self.mailbox = life, life.chance, mailbox
        self.messengers = messengers
        self.events: list[CalendarEvent] = []
        self.rides: list[Ride] = []
        self.notes: dict[str, File] = {}
        self._groups = {
            circle: [
                (title, self.chance.sample(members, self.chance.number(3, 5)), self.chance.pick(messengers))
                for title in words("people")["circles"][circle]["groups"]
            ]
            for circle, members in life.circles.items()
        }

    def fill(self) -> None:
        plans = [(circle, plan) for circle, its_plans in words("plans").items() for plan in its_plans]
        weekend = [(circle, plan) for circle, plan in plans if plan["days"] != "weekday"]
        weekday = [(circle, plan) for circle, plan in plans if plan["days"] != "weekend"]
        for offset in range(-self.life.days_of_history, DAYS_AHEAD):
            day = self.life.today + timedelta(days=offset)
            chosen = self.chance.sample(weekday if day.weekday() < 5 else weekend, self.chance.number(0, 3))
            starts = [day + timedelta(hours=self.chance.number(*plan["hours"])) for _, plan in chosen]
            free_from = day
            for start, (circle, plan) in sorted(zip(starts, chosen, strict=True), key=lambda pair: pair[0]):
                if start >= free_from:
                    free_from = self._add(circle, plan, start + timedelta(minutes=self.chance.pick([0, 0, 30])))

    def _add(self, circle: str, plan: Json, start: datetime) -> datetime:
        life, chance = self.life, self.chance
        members = life.circles.get(circle, [])
        guests = chance.sample(members, plan.get("guests", chance.number(1, 4))) if members else []
        slots = {
            "day": prose.day(start),
            "time": prose.clock(start),
            "place": chance.pick(plan["places"]),
            "project": chance.pick(life.projects),
            "host": guests[0].first_name if guests else "",
        }
        slots["title"] = life.write(plan["title"], **slots)
        end = start + timedelta(minutes=chance.pick(plan["minutes"]))
        self.events.append(
            CalendarEvent(
                event_id=chance.id(),
                title=slots["title"],
                start_datetime=start.timestamp(),
                end_datetime=end.timestamp(),
                tag=plan["tag"],
                description=f"Arranged by {guests[0].full_name}." if guests else None,
                location=slots["place"],
                attendees=tuple(guest.full_name for guest in guests),
            )
        )
        if guests:
            self._arrange(circle, plan, guests, start, slots)
        if end < life.today:
            self._look_back(circle, plan, guests, start, slots)
        return end

    def _arrange(self, circle: str, plan: Json, guests: list[Contact], start: datetime, slots: dict[str, str]) -> None:
        life, chance, host = self.life, self.chance, guests[0]
        midnight = start.replace(hour=0, minute=0)
        at = min(midnight, life.today) - timedelta(
            days=chance.number(1, 9), hours=-7, seconds=-chance.number(0, 50_000)
        )
        if chance.odds(0.75):
            text = letter(chance, host, life.user, life.write(plan["mail"], **slots))
            text += chance.vary(words("letters")["postscript"])
            subject = slots["title"].replace(f"with {host.first_name}", f"on {start:%A}")
            email = self.mailbox.receive(str(host.email), subject, text, at, guests[1:])
            if chance.odds(0.5):
                self.mailbox.answer(email, host, life.write(words("letters")["acceptance"], **slots))
        if chance.odds(0.7):
            lines = [life.write(line, **slots) for line in plan["chat"]]
            groups = [group for group in self._groups[circle] if host in group[1]]
            if groups and len(guests) > 1:
                title, members, messenger = chance.pick(groups)
                messenger.talk([host, *(member for member in members if member != host)], lines, at, title)
            else:
                chance.pick(self.messengers).talk([host], lines, at)

    def _look_back(
        self, circle: str, plan: Json, guests: list[Contact], start: datetime, slots: dict[str, str]
    ) -> None:
        life, chance = self.life, self.chance
        if "note" in plan and chance.odds(0.5):
            name = "-".join(filter(None, map(slug, slots["title"].split())))
            path = f"Documents/{circle.capitalize()}/{start:%Y-%m-%d}-{name}.txt"
            present = prose.listed(guest.full_name for guest in guests)
            text = f"{slots['title']}, {slots['day']}\nWith {present}\n\n{life.write(plan['note'], **slots)}\n"
            self.notes[path] = File(path=path, text=text)
        if circle != "work" and slots["place"] not in _REMOTE and chance.odds(0.3):
            service = "Van" if len(guests) > 3 else chance.pick(["Default", "Default", "Premium"])
            leaving = start - timedelta(minutes=30)
            self.rides.append(past_ride(chance, str(life.user.address), slots["place"], leaving, service))
