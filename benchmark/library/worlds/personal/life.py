"""One person's circumstances, which every app of their world draws on."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from benchmark.apps.contacts import Contact
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.people import Census, slug, street_address
from benchmark.library.worlds.personal.vocabulary import words

_FIRST_DAY = datetime(2026, 2, 2, tzinfo=UTC)


class Life:
    """`today` is the midnight before scenarios start. Nothing but the calendar reaches past it."""

    def __init__(self, chance: Chance, size: int) -> None:
        self.chance, self.size = chance, size
        town = words("town")
        self.today = _FIRST_DAY + timedelta(weeks=chance.number(0, 36), days=chance.number(0, 3))
        self.days_of_history = 30 + 45 * size
        self.town, self.employer, self.club = (chance.pick(town[kind]) for kind in ("towns", "employers", "clubs"))
        self.projects = chance.sample(town["projects"], 3)
        self.work_domain = f"{slug(self.employer)}.example"
        self._census = Census(chance)
        self.user = self._census.invent(
            ages=(27, 55),
            is_user=True,
            city_living=self.town,
            country="Alderland",
            job=chance.pick(words("people")["office_jobs"]),
            description=f"Works at {self.employer}. Belongs to the {self.club} club.",
            address=f"{street_address(chance)}, {self.town}",
        )
        self.circles = {
            name: [self._member(name, number) for number in range(circle["share"] * (4 + 2 * size))]
            for name, circle in words("people")["circles"].items()
        }
        self.contacts = chance.shuffled(person for circle in self.circles.values() for person in circle)

    def write(self, template: str, **slots: str) -> str:
        usual = {
            "me": self.user.first_name,
            "last": self.user.last_name,
            "job": self.user.job,
            "employer": self.employer,
            "work_domain": self.work_domain,
            "club": self.club,
            "project": self.chance.pick(self.projects),
        }
        return self.chance.vary(template).format_map(usual | slots)

    def some_time_ago(self, days: int | None = None) -> datetime:
        """In waking hours, before today."""
        day = self.today - timedelta(days=self.chance.number(1, days or self.days_of_history))
        return day + timedelta(seconds=self.chance.number(7 * 3600, 21 * 3600))

    def _member(self, name: str, number: int) -> Contact:
        circle = words("people")["circles"][name]
        home = self.user if self.chance.odds(circle["local"]) else None
        surname = {"last_name": self.user.last_name} if name == "family" and number < 4 else {}
        person = self._census.invent(home=home, ages=circle["ages"], **surname)
        about = " ".join(filter(None, [self.write(self.chance.pick(circle["about"])), person.description]))
        if name != "work":
            return replace(person, description=about)
        email = f"{slug(person.first_name)}.{slug(person.last_name)}@{self.work_domain}"
        return replace(person, description=about, email=email, job=self.chance.pick(words("people")["office_jobs"]))
