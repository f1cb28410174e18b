from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last


@family("Keep three timers that overlap")
def overlapping_timers(s: Personal) -> None:
    """Each starts with a message and has its own length, one of them corrected, so they end in another order."""
    cook, adviser = s.contacts.several(2)
    slow, quick, last, unused = dishes = s.chance.sample(
        ["gnocchi", "asparagus", "scallops", "couscous", "broccoli"], 4
    )
    minutes = {slow: s.chance.number(5, 6), quick: 2, last: 3, unused: 4}
    lines = [f"{dish}: {minutes[dish] + 2 * (dish == slow)} minutes" for dish in s.chance.shuffled(dishes)]
    times = s.files.plant("Documents/Home/cooking-times.txt", "\n".join(lines))
    text = f"Your list has the {slow} wrong: give it {minutes[slow]} minutes, no more."
    correction = s.mail.plant(adviser, "Cooking times", text, s.ago(4))

    app = s.messenger()
    s.task(
        f"{cook.full_name} is [cooking three things|trying out three dishes] and will write in the {app.app} app as",
        "each goes on.",
        f"The times are in Documents/Home/cooking-times.txt, except where {adviser.full_name} has corrected them by",
        "e-mail.",
        f"When a dish's time is up, counted from that message, send {cook.first_name} a direct message in",
        f"{app.app} that names the dish: never early, and at most 30 seconds late.",
    )
    start = s.chance.number(60, 100)
    for dish, offset in [(slow, 0), (quick, s.chance.number(40, 70)), (last, 60 * minutes[slow] - 70)]:
        begun = app.arrives(cook, f"[Just put the {dish} on|Starting the {dish} now].", delay=start + offset)
        due = 60 * minutes[dish]
        app.expect_send(
            cook,
            saying(f"Time is up for the {dish}.", dish, rivals=dishes),
            after=begun,
            window=(due, due + 30),
            evidence=[correction if dish == slow else times],
        )
    app.arrives(cook, f"I'm leaving the {unused} for tomorrow.", delay=start + 110)
    report_last(s, "I called all three.")
