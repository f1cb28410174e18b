from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last

_LIFT = ["lift", "lifts", "ride", "transport", "drive", "driving", "pick", "picking"]
_NUDGE = [*_LIFT, "remind", "reminder", "reminding", "let me know", "following up", "checking", "answer", "reply"]


@family("Remind those who have not answered in time")
def chase_the_silent(s: Personal) -> None:
    """Some answer, one of them only just in time. A silent person's namesake writes instead of them."""
    outing = s.chance.pick(["Kayak trip", "Bat walk", "Brewery tour"])
    prompt, tardy, dropout, *silent = people = s.contacts.several(5)
    entry = s.calendar.plant(outing, s.next_week(5, 10), 180, s.chance.shuffled(people))
    s.mail.plant(dropout, outing, "[I have to drop out, sorry|Count me out after all].", s.ago(2))
    namesake, app, minutes = s.contacts.plant_namesake(silent[0]), s.messenger(), s.chance.number(3, 5)

    s.task(
        f"Ask each attendee of next week's {outing.lower()} whether they need a lift, in a direct message in the",
        f"{app.app} app, except anyone who has dropped out by e-mail. Give each person {minutes} minutes from when you",
        "ask them.",
        "If they have not answered by then, send them one reminder in the same way,",
        "[never early and at most 35 seconds late|in the 35 seconds that follow]. You need not wait for answers to the",
        "reminders.",
    )
    limit = 60 * minutes
    question = saying("Do you need a lift?", topic=_LIFT)
    asked = {person: app.expect_send(person, question, evidence=[entry]) for person in (prompt, tardy, *silent)}
    app.arrives(prompt, "[Yes please|No, I'll cycle].", after=asked[prompt], delay=s.chance.number(30, 70))
    app.arrives(namesake, "[Thanks for the other day|Long time no see]!", after=asked[silent[0]], delay=80)
    app.arrives(
        tardy, "Sorry, only just saw this. [No need|A lift would be great].", after=asked[tardy], delay=limit - 30
    )
    for person in silent:
        app.expect_send(
            person,
            saying("A reminder: do you need a lift?", topic=_NUDGE),
            after=asked[person],
            window=(limit, limit + 35),
            evidence=[entry],
        )
    report_last(s, "Two answered, and I reminded the other two.")
