from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Who shared the most hours of an activity")
def most_time_with(s: Personal) -> None:
    """One rival has more events, one has more hours if an older event counts, and one missed a session."""
    tag, titles = s.chance.pick(
        [
            ("Volunteering", "[Food bank shift|Beach clean|Soup kitchen]"),
            ("Music", "[Quartet practice|Sight-reading|Duet rehearsal]"),
            ("Workshop", "[Boat repair|Woodturning|Furniture restoring]"),
        ]
    )
    winner, frequent, earlier, absent, extra = s.contacts.several(5)
    namesake = s.contacts.plant_namesake(winner)
    month = (s.today.replace(day=1) - timedelta(days=1)).replace(day=1)
    # Minutes: the winner has 390 to 450, and each rival at most 330.
    sessions = [
        (180, [absent, extra]),
        (s.chance.number(150, 180, 15), [winner, earlier]),
        (s.chance.number(150, 180, 15), [winner, absent]),
        (90, [winner, frequent]),
        (150, [earlier, absent]),
        *((s.chance.pick([45, 60]), [frequent, s.chance.pick([extra, namesake])]) for _ in range(3)),
    ]
    starts = [
        month + timedelta(days=day, hours=s.chance.number(9, 17)) for day in s.chance.numbers(len(sessions), 0, 25)
    ]
    entries = [
        s.calendar.plant(titles, start, minutes, s.chance.shuffled(people), tag=tag)
        for (minutes, people), start in zip(sessions, starts, strict=True)
    ]
    s.calendar.plant(titles, month - timedelta(days=s.chance.number(1, 4), hours=-10), 180, [earlier], tag=tag)
    app = s.messenger()
    apology = f"Sorry that I [missed|never made it to] our {tag.lower()} session on {prose.day(starts[0])}."
    missed = app.plant(absent, apology, starts[0] + timedelta(days=1))

    s.task(
        f"[I want to thank the person|I'd like to write to whoever] I spent the most time with at events tagged {tag}",
        f"in {month:%B}. Go by the events' lengths and attendees, but don't count a session for someone who told me",
        f"in the {app.app} app that they missed it. [What is their e-mail address?|Which e-mail address do I use?]",
    )
    s.answer(str(winner.email), facts.email(winner.email), only="that address", evidence=[*entries[:5], missed, winner])
