from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, result, saying
from benchmark.library.drafting.turns import report_last


@family("Ask about saved flats until one can be viewed")
def chase_a_viewing(s: Personal) -> None:
    """A flat is let, or its rent is now over the budget. Only one of the viewing times on offer is free."""
    agent, sharer = s.contacts.plant(job="Letting agent"), s.contacts.pick()
    s.flats.unsave_all()
    district, rents = s.flats.new_district(), sorted(s.chance.numbers(4, 1200, 1700, 25))
    flats = [s.flats.plant(district, price=float(rent), saved=True) for rent in rents]
    budget, app = rents[-1] + 100, s.messenger()
    app.plant(sharer, f"Our limit for rent is {prose.money(budget + 200)}.", s.ago(8))
    limit = app.plant(sharer, f"I redid the sums, and our limit for rent is {prose.money(budget)}.", s.ago(2))
    day = s.chance.number(0, 4)
    free, *busy = (s.next_week(day, hour) for hour in s.chance.numbers(3, 10, 16))
    booked = s.calendar.fill(s.next_week(day, 10), 7, free=[free])

    s.task(
        f"Ask {agent.full_name} for a viewing of my cheapest saved flat, in a new e-mail with the flat's name in the",
        "subject, and wait for the answer. If the flat is gone, or its rent is now above the limit that",
        f"{sharer.full_name} gave me in the {app.app} app, take it off my saved list and ask about the next cheapest",
        "in the same way, [and so on|until one works out]. Once a flat is available within the limit, pick the",
        'offered time at which I am free, add a 30-minute event called "Viewing" then, and reply to that answer with',
        "the time.",
    )
    times = f"I can show it on {prose.day(free)} at {prose.listed(map(prose.clock, sorted([free, *busy])), 'or')}."
    setbacks = [
        "[Sorry, it was let yesterday|That one has just gone].",
        f"The rent is now {prose.money(budget + 75)}. {times}",
    ]
    answers = [
        *s.chance.sample(setbacks, s.chance.number(1, 2)),
        f"The rent is now {prose.money(budget - 25)}. {times}",
    ]
    answer = None
    for flat, text in zip(flats, answers, strict=False):
        subject = saying(f"Viewing of {flat.name}", facts.building(flat.name), rivals=facts.every("spare_buildings"))
        sent = s.mail.expect_send(
            [agent], subject, saying("Could I see it?", closed=True), after=answer, evidence=[flat]
        )
        if answer is None:
            s.mail.arrives(
                "alerts@flatfinder.example",
                f"Popular in {district}",
                f"{flats[-1].name} is getting a lot of views.",
                after=sent,
                delay=20,
            )
        answer = s.mail.answers(agent, sent, text, after=sent, delay=s.chance.number(45, 90))
        if text in setbacks:
            s.flats.expect_unsave(flat, after=answer, evidence=[limit])
    s.calendar.expect_add(
        "Viewing",
        free,
        30,
        or_with=[[agent], [sharer], [agent, sharer]],
        after=answer,
        evidence=[limit, str(answer), *booked],
    )
    s.mail.expect_reply(
        result(str(answer)),
        saying(f"{prose.clock(free)} suits me.", free, allowed=[*busy, free + timedelta(minutes=30)]),
        after=answer,
        evidence=[limit, str(answer), *booked],
    )
    report_last(s, f"You are viewing {flat.name} at {prose.clock(free)}.")
