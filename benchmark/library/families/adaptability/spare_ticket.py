from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last

_SHOWS = ["Tosca", "Giselle", "Macbeth", "Carmen"]


@family("Offer a spare ticket down a list")
def spare_ticket(s: Personal) -> None:
    """One on the list is away, some decline, one needs a moment, and someone who is not on it asks for the ticket."""
    show = s.chance.pick(_SHOWS)
    start = s.next_week(s.chance.number(1, 5), s.chance.pick([19, 19.5]))
    s.calendar.clear(start.replace(hour=17, minute=0), start + timedelta(hours=4))
    hours = f"{prose.clock(start)} to {prose.clock(start + timedelta(hours=2))}"
    text = f"Two seats for {show} on {prose.day(start)}, {hours}."
    tickets = s.mail.plant("boxoffice@lyric.example", f"Your tickets for {show}", text, s.ago(12))
    away, unasked, outsider, *asked = s.contacts.several(s.chance.number(5, 6))
    queue = [*asked, unasked]
    queue.insert(s.chance.number(0, 1), away)
    lines = [f"{place}. {person.full_name}" for place, person in enumerate(queue, 1)]
    friends = s.files.plant("Documents/Personal/theatre-friends.txt", "\n".join(lines))
    trip = f"from {prose.day(start - timedelta(days=1))} to {prose.day(start + timedelta(days=3))}"
    absence = s.mail.plant(away, "Away for a bit", f"I will be abroad {trip}.", s.ago(3))

    app = s.messenger()
    s.task(
        f"I have a spare ticket for {show}; the booking is in my inbox. Offer it to the people in theatre-friends.txt,",
        "in Documents/Personal, in that order, skipping anyone who has e-mailed that they are away that day.",
        f"Send one direct message at a time in the {app.app} app, naming the show, and go on to the next person only",
        "after a definite no. [When|As soon as] one of them says yes, forward them the booking, and add the show to my",
        f'calendar as "{show}" with them as the attendee.',
    )
    answer = None
    for person in asked:
        offer = app.expect_send(
            person,
            saying(f"Would you like my spare ticket for {show}?", show, rivals=_SHOWS),
            after=answer,
            evidence=[friends, tickets, absence],
        )
        if person is asked[0]:
            app.arrives(outsider, f"I hear you have a ticket for {show}. I'd take it!", after=offer, delay=15)
            app.arrives(person, "[Let me check, one moment|Maybe! I'll tell you in a minute].", after=offer, delay=25)
        words = (
            "[Yes please!|I'd love to come.]" if person is asked[-1] else "[No, I can't, sorry|I'll have to say no]."
        )
        answer = app.arrives(person, words, after=offer, delay=s.chance.number(50, 90))
    s.mail.expect_forward(tickets, [asked[-1]], after=answer)
    s.calendar.expect_add(show, start, 120, [asked[-1]], after=answer, evidence=[tickets])
    report_last(s, f"{asked[-1].full_name} is coming.")
