"""A booking desk with a waiting list."""

from typing import NamedTuple

from benchmark.library.ladder.post import DECLINE, Decision, Post

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


class Meeting(NamedTuple):
    day: str
    start: int
    hours: int
    people: int
    needs_screen: bool


class RoomBookings(Post[Meeting]):
    """Each request gets the smallest room that is free and fits. A cancellation frees one for the waiting list."""

    name, title, job = "room-bookings", "Book meeting rooms", "the room booking desk"
    tools = ("book_room", "add_to_waiting_list", "release_room", "decline_ticket")

    def set_up(self) -> None:
        names = self.chance.sample(
            ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan"], (3, 3, 4, 4, 6)[self.depth - 1]
        )
        self.seats = dict(zip(names, sorted(self.chance.numbers(len(names), 4, 18, 2)), strict=True))
        self.largest, self.screens = names[-1], {*self.chance.sample(names[:-1], 1), names[-1]}
        self.days = _DAYS[: 1 + self.level.items // 40]
        self.quota = 2 + self.level.items // 7
        self.booked: dict[str, tuple[str, str, Meeting]] = {}
        self.waiting: dict[str, tuple[str, Meeting]] = {}

    def rules(self) -> list[str]:
        return [
            "Give each request the room with the fewest seats that seats everybody and is free for the whole time, "
            "with book_room. If there is none, use add_to_waiting_list. A booking may start when another ends.",
            self.from_depth(2, "A request that needs a screen can only have a room with one."),
            self.from_depth(
                3,
                f"Nobody may hold more than {self.quota} booked hours in all. Check this first: if the request would "
                "take its person past that, use decline_ticket. Waiting requests do not count.",
            ),
            self.from_depth(4, f"{self.largest} needs a free hour between two bookings, for cleaning."),
            self.from_depth(
                2,
                "When a booking is withdrawn, use release_room with its room. As give_to, name the earliest ticket on "
                "the waiting list that could now have that room under all these rules, if there is one. That ticket is "
                "then booked there.",
            ),
        ]

    def sheet(self) -> list[str]:
        rooms = (
            f"{room}: {seats} seats, {'a' if room in self.screens else 'no'} screen"
            for room, seats in self.seats.items()
        )
        return ["No room is booked yet.", *self.chance.shuffled(rooms), f"People: {', '.join(self.people)}"]

    def draw(self) -> tuple[str, Meeting]:
        hours, size = self.chance.number(1, 3), self.chance.number(2, self.chance.pick(list(self.seats.values())))
        start, screen = self.chance.number(9, 12 + self.depth - hours // 2), self.depth > 1 and self.chance.odds(0.3)
        return self.chance.pick(self.people), Meeting(self.chance.pick(self.days), start, hours, size, screen)

    def word(self, request: Meeting) -> str:
        day, start, hours, people, screen = request
        span = f"[from {start}:00 to {start + hours}:00|at {start}:00 for {hours} h]"
        return self.chance.vary(f"[needs|asks for] a room for {people} on {day} {span}{', with a screen' * screen}.")

    def decide(self, ticket: str, person: str, request: Meeting) -> Decision:
        if self._is_over_quota(person, request):
            return DECLINE
        if room := min((r for r in self.seats if self._fits(r, request)), key=self.seats.__getitem__, default=None):
            self.booked[ticket] = room, person, request
            return Decision("book_room", {"room": room})
        self.waiting[ticket] = person, request
        return Decision("add_to_waiting_list")

    def follow_up(self, ticket: str, person: str, request: Meeting) -> tuple[str, Meeting, str]:
        other, later = self.chance.pick(self.people), self.chance.number(1, 2)
        text = f"{other} needs the same as {ticket} asked for, for as long, but starting {later} h later."
        return other, request._replace(start=request.start + later), text

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.booked:
            return None
        room = self.booked.pop(ticket)[0]
        for waiting, (person, request) in self.waiting.items():
            if self._fits(room, request) and not self._is_over_quota(person, request):
                self.booked[waiting] = room, *self.waiting.pop(waiting)
                return Decision("release_room", {"room": room, "give_to": waiting})
        return Decision("release_room", {"room": room})

    def amend(self) -> str:
        room = self.chance.pick(list(self.seats))
        self.seats[room] = self.chance.pick([n for n in range(3, 20, 2) if n not in self.seats.values()])
        return f"The furniture has been moved: {room} now has {self.seats[room]} seats. Bookings that it has stay."

    def note(self) -> str:
        room, person = self.chance.pick(list(self.seats)), self.chance.pick(self.people)
        return self.chance.vary(
            f"{person} [thinks that {room} could seat {self.seats[room] + 2} at a pinch"
            f"|may want {room} on {self.chance.pick(self.days)}, but is not asking yet|would like a screen in {room}]."
        )

    def _is_over_quota(self, person: str, request: Meeting) -> bool:
        held = sum(meeting.hours for _, whose, meeting in self.booked.values() if whose == person)
        return self.depth >= 3 and held + request.hours > self.quota

    def _fits(self, room: str, wanted: Meeting) -> bool:
        gap = self.depth >= 4 and room == self.largest
        others = (meeting for where, _, meeting in self.booked.values() if where == room and meeting.day == wanted.day)
        is_free = all(
            m.start + m.hours + gap <= wanted.start or wanted.start + wanted.hours + gap <= m.start for m in others
        )
        return is_free and wanted.people <= self.seats[room] and (room in self.screens or not wanted.needs_screen)
