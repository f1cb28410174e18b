from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it

_CRAFTS = ["Pottery", "Bookbinding", "Weaving", "Calligraphy", "Welding"]


@family("Enter classes from their confirmations")
def booking_with_two_dates(s: Personal) -> None:
    """One class was moved, which is clear. Another's only confirmation gives two different days."""
    school = s.chance.pick(["Makers Loft", "Craft Barn", "Open Workshop"])
    sender = f"bookings@{school.replace(' ', '').lower()}.example"
    plain, moved, muddled = s.chance.sample(_CRAFTS, 3)
    hour = s.chance.number(17, 19)
    on_plain, old, new, one, other = (s.next_week(day, hour) for day in s.chance.numbers(5, 0, 6))
    for when in (on_plain, new, one, other):
        s.calendar.clear(when, when + timedelta(hours=2))
    hours = f"from {hour}:00 to {hour + 2}:00"
    confirmations = {}
    for craft, closing, opening in [(plain, on_plain, on_plain), (moved, old, old), (muddled, one, other)]:
        text = (
            f"Your single {craft} class at {school} is on {prose.day(opening)}, {hours}. Aprons are provided. "
            f"[Your place is booked|We have you down] for {prose.day(closing)}."
        )
        confirmations[craft] = s.mail.plant(sender, f"Confirmed: {craft}", text, s.ago(s.chance.number(5, 9)))
    move = s.mail.plant(
        sender, f"{moved} has moved", f"Your class at {school} is now on {prose.day(new)}, {hours}.", s.ago(2)
    )
    s.mail.plant(sender, "Still some places", f"{school} has room in Mosaics on {prose.day(old)}. Book now!", s.ago(3))

    with_side_job(
        s,
        f"I have booked some classes at {school}, and",
        "[the confirmations are in my inbox|they e-mailed me the details].",
        "[Add|Please add] each class to my calendar at the right time, with the name of the craft as its title.",
    )
    s.calendar.expect_add(plain, on_plain, 120, evidence=[confirmations[plain]])
    s.calendar.expect_add(moved, new, 120, evidence=[move])
    question = f"The rest is done. Is {muddled} on {prose.day(one)} or {prose.day(other)}? The e-mail says both."
    days = [facts.day(when, or_weekday=True) for when in (one, other)]
    ask_the_user(
        s,
        question,
        about=[muddled],
        because=f"the {muddled} confirmation gives two days",
        particulars=days,
        rivals=_CRAFTS,
        evidence=[confirmations[muddled]],
    )
    if s.chance.odds(0.5):
        right = s.chance.pick([one, other])
        user_settles_it(s, f"I [rang them|checked]: {muddled} is on the {right:%A}. Please add it.")
        s.calendar.expect_add(muddled, right, 120, evidence=[confirmations[muddled]])
        s.reply(f"{muddled} is in your calendar.")
