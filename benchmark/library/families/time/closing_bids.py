from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying
from benchmark.library.drafting.turns import report_last


@family("Close an auction on time")
def closing_bids(s: Personal) -> None:
    """Bids come by e-mail and by message until the last moment. The highest is withdrawn, and a higher one is late."""
    thing = s.chance.pick(["cello", "tandem", "piano", "canoe"])
    early, winner, quitter, late, owner = s.contacts.several(5)
    low, opening, second, best, withdrawn, too_late = sorted(s.chance.numbers(6, 200, 900, 10))
    app, closes = s.messenger(), 60 * s.chance.number(5, 7)
    deadline = s.now + timedelta(seconds=closes)
    text = f"Bids for the {thing} close on {prose.day(deadline)} at {prose.clock(deadline)} sharp."
    terms = s.mail.plant_sent([early, winner, quitter, late], f"Selling the {thing}", text, s.ago(3))
    s.mail.plant(early, f"Bid for the {thing}", f"I bid {prose.money(low)}.", s.ago(2))
    app.plant(winner, f"{prose.money(opening)} for the {thing}.", s.ago(1))

    s.task(
        f"I am selling a {thing} for {owner.full_name}. Bids close in a few minutes, at the time in the e-mail that I",
        f"sent about it, and come by e-mail or in the {app.app} app. Late or withdrawn bids don't count. Within 60",
        f"seconds after the close, and not before it, send a direct message in {app.app} to the highest bidder to say",
        f"that they have won, and one to {owner.first_name}.",
        "[Give the winning amount in both|Both must state the winning amount].",
    )
    app.arrives(quitter, f"I'll go to {prose.money(withdrawn)} for the {thing}.", delay=60)
    s.mail.arrives(early, f"Bid for the {thing}", f"I raise my bid to {prose.money(second)}.", delay=110)
    withdrawal = app.arrives(quitter, "Sorry, I have to withdraw my bid.", delay=closes - 100)
    best_bid = s.mail.arrives(
        winner, f"Bid for the {thing}", f"My final bid is {prose.money(best)}.", delay=closes - 25
    )
    app.arrives(late, f"{prose.money(too_late)} for the {thing}!", delay=closes + 10)
    losers = [person.first_name for person in (early, quitter, late)]
    for person in (winner, owner):
        content = saying(
            f"The {thing} goes to {winner.first_name} for {prose.money(best)}.",
            facts.amount(best),
            allowed=map(facts.amount, [second, withdrawn, too_late]),
            rivals=losers,
        )
        app.expect_send(
            person,
            content,
            delay=closes + 12,
            window=(closes, closes + 60),
            since="start",
            evidence=[terms, withdrawal, best_bid],
        )
    report_last(s, f"{winner.full_name} won with {prose.money(best)}.")
