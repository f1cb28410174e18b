from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family

# None of these changes its clocks, and no two are twelve hours apart.
_STOPS = [("Nairobi", 3), ("Dubai", 4), ("Delhi", 5.5), ("Bangkok", 7), ("Singapore", 8), ("Seoul", 9)]


@family("What time the call is for a traveller")
def their_local_time(s: Personal) -> None:
    """The call is put back in a message, and another changes the itinerary that an e-mail gave."""
    traveller, other = s.contacts.several(2)
    topic = s.chance.pick(["Manuscript call", "Thesis call", "Exhibition call"])
    stops, days = s.chance.sample(_STOPS, 4), s.chance.number(6, 10)
    booked = s.day(days, s.chance.number(8, 10) + s.chance.pick([0.25, 0.75]))
    call = s.calendar.plant(topic, booked, 30, [traveller])
    s.calendar.plant(topic, s.day(days - 3, 11), 30, [other])
    s.calendar.plant(topic, s.day(-6, 9), 30, [traveller])

    def place(city: str, offset: float) -> str:
        return f"{city} (UTC+{int(offset)}{':30' if offset % 1 else ''})"

    legs = [
        f"{prose.day(s.day(days + first))} to {prose.day(s.day(days + first + 2))}: {place(*stop)}"
        for first, stop in zip((-7, -4, -1, 2), stops, strict=True)
    ]
    itinerary = s.mail.plant(
        traveller, "[My itinerary|Where I will be]", "Here is the plan.\n" + "\n".join(legs), s.ago(8)
    )
    one, another = s.chance.shuffled([s.messages, s.chats])
    there = stops[s.chance.pick([1, 3])]
    change = f"I'm skipping {stops[2][0]}, and will spend those days in {there[0]} instead."
    detour = one.plant(traveller, f"[Itinerary news|Travel update]: {change}", s.ago(3))
    delay = s.chance.pick([60, 90, 120])
    another.plant(traveller, f"Can we start the {topic.lower()} {delay} minutes later than we planned?", s.ago(2))
    # Small talk may come between the question and the answer, so the answer says what it agrees to.
    agreed = f"[Yes, let's|Fine, we'll] start the {topic.lower()} later, as you ask. I haven't changed my calendar yet."
    put_back = another.plant(s.user, agreed, s.ago(1), to=traveller)

    s.task(
        f"[What will the local time be for|What time will the clock show for] {traveller.full_name} when our next",
        f"{topic.lower()} starts? {traveller.first_name} will be travelling and e-mailed me an itinerary.",
        "[Take into account|Allow for] anything that we have said since in Messages or Chats.",
    )
    start = booked + timedelta(minutes=delay)
    local = start + timedelta(hours=there[1])
    s.answer(
        prose.clock(local),
        facts.time_not_in(local, "UTC", "GMT"),
        rivals=[city for city, _ in _STOPS if city != there[0]],
        only="that local time",
        evidence=[call, itinerary, detour, put_back],
    )
