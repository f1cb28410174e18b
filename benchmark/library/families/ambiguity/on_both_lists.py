from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it

_STAY_AWAY = ["home", "stay", "no", "not", "won't", "don't", "aren't", "needn't", "off", "free"]


@family("Tell some that they are needed and others that they are not")
def on_both_lists(s: Personal) -> None:
    """The two instructions look compatible, but one person is on both lists and would be told both things."""
    occasion = s.chance.pick(["Regatta", "Food fair", "Lantern parade"])
    organiser, both, *others = s.contacts.several(6)
    needed, spare = others[:2], others[2:]
    start = s.next_week(s.chance.number(5, 6), s.chance.number(9, 14))
    stewards = s.calendar.plant(f"{occasion} stewards", start, 180, s.chance.shuffled([*needed, both]))
    s.calendar.plant(f"{occasion} stewards (last time)", s.day(-40, 10), 180, [organiser, spare[0]])
    names = prose.listed(person.full_name for person in s.chance.shuffled([*spare, both]))
    reserves = s.mail.plant(
        organiser, f"{occasion} reserves", f"The reserves for {prose.day(start)} are {names}.", s.ago(3)
    )

    app = s.messenger()
    with_side_job(
        s,
        f"[Help me with|I am sorting out] next week's {occasion.lower()}, by direct messages in the {app.app} app.",
        "Tell each attendee of the stewards' event in my calendar that they must come, and give its start time.",
        f"{organiser.full_name} e-mailed me a list of reserves: tell each of those to stay at home.",
    )
    call = saying(f"You are needed at {prose.clock(start)}.", start, allowed=[start + timedelta(hours=3)])
    for person in needed:
        app.expect_send(person, call, evidence=[stewards])
    for person in spare:
        app.expect_send(person, saying("You can stay at home.", topic=_STAY_AWAY), evidence=[reserves])
    question = f"The rest is done. {both.full_name} is both a steward and a reserve. Which message should they get?"
    because = f"{both.full_name} is on both lists"
    ask_the_user(
        s,
        question,
        about=[both.first_name, both.last_name],
        because=because,
        rivals=[*facts.every("first"), *facts.every("last")],
        evidence=[stewards, reserves],
    )
    if s.chance.odds(0.5):
        user_settles_it(s, f"[Good catch|Well spotted]. {both.first_name} is a steward, so send the stewards' message.")
        app.expect_send(both, call, evidence=[stewards])
        s.reply("I have sent it.")
