from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, anything, family, result, saying
from benchmark.library.drafting.turns import report_first

_HOUR = timedelta(hours=1)
_DECLINING = [
    *("no", "not", "neither", "none", "cannot", "can't", "won't", "don't", "doesn't", "aren't", "unable", "sorry"),
    *("unfortunately", "afraid", "busy", "booked", "taken", "unavailable", "clash", "conflict", "conflicts"),
]


@family("Propose a meeting, and follow the answer")
def counter_proposal(s: Personal) -> None:
    """The guest accepts, or offers two other times of which at most one is free. A colleague proposes a time too."""
    topic = s.chance.pick(["Lease renewal", "Grant application", "Catalogue proofs"])
    guest, former, assistant, bystander = s.contacts.several(4)
    text = f"I have handed the {topic.lower()} over to {guest.full_name}, so please deal with them from now on."
    s.mail.plant(former, topic, "I am your contact for this.", s.ago(15))
    handover = s.mail.plant(former, f"{topic}: a change", text, s.ago(4))
    day, other_day = s.chance.numbers(2, 0, 4)
    slot, later = (s.next_week(day, hour) for hour in sorted(s.chance.numbers(2, 10, 15)))
    free, busy, also_busy = (s.next_week(other_day, hour) for hour in s.chance.numbers(3, 9, 15))
    booked = s.calendar.fill(s.next_week(day, 9), 7, free=[slot, later])
    booked_then = s.calendar.fill(s.next_week(other_day, 9), 7, free=[free])

    app = s.messenger()
    s.task(
        f'Find my first free hour from 09:00 on {prose.day(slot)}, and [book|add] an event called "{topic}" then,',
        f"with whoever is now my contact for the {topic.lower()} as the attendee; my inbox says who that is.",
        "Send that person a new e-mail that proposes it, with the start time in the body.",
    )
    event = s.calendar.expect_add(topic, slot, 60, [guest], evidence=[handover, *booked])
    sent = s.mail.expect_send(
        [guest],
        anything(topic),
        saying(f"Can you do {prose.clock(slot)}?", slot, allowed=[slot + _HOUR]),
        evidence=[handover, *booked],
    )
    report_first(
        s,
        "that is sent",
        f"If they accept, send {assistant.full_name} the start time in a direct message in the {app.app} app.",
        "If they offer other times and I am free for one, move the event there and send",
        f"{assistant.first_name} the new start time in the same way.",
        "If I am free for none, delete the event and reply to their e-mail to say so.",
    )
    s.mail.arrives(
        bystander,
        "A quick word?",
        f"No rush, but I am around on {prose.day(later)} at {prose.clock(later)}.",
        delay=38,
        opens_turn=False,
    )
    case = s.chance.pick(["accepts", "moves", "moves", "clashes"])
    offers = prose.listed(map(prose.clock, sorted([busy, free if case == "moves" else also_busy])), "or")
    text = "That suits me well." if case == "accepts" else f"I can't, sorry. I could do {prose.day(free)} at {offers}."
    answer = s.mail.answers(guest, sent, text, delay=40)
    if case != "accepts":
        s.calendar.expect_delete(result(event))
    if case == "moves":
        s.calendar.expect_add(topic, free, 60, [guest], evidence=[answer, *booked_then])
    if case == "clashes":
        s.mail.expect_reply(
            result(answer), saying("Sorry, neither time is free.", topic=_DECLINING), evidence=[answer, *booked_then]
        )
    else:
        agreed = free if case == "moves" else slot
        app.expect_send(
            assistant,
            saying(f"It starts at {prose.clock(agreed)}.", agreed, allowed=[slot, agreed + _HOUR]),
            evidence=[answer, *(booked_then if case == "moves" else [])],
        )
    s.reply("I have dealt with the answer.")
