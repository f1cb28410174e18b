from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family, result, saying
from benchmark.library.drafting.turns import report_last

_PLACES = ["Saffron", "Trattoria", "Bodega", "Izakaya", "Taverna"]


@family("Hold a vote in a new group, and book the winner")
def put_it_to_a_vote(s: Personal) -> None:
    """One voter changes sides before the last vote is in, which turns the result. An outsider has a view too."""
    course = s.chance.pick(["First aid", "Navigation", "Sign language"])
    outsider, *voters = s.contacts.several(6)
    latest = s.calendar.plant(f"{course} course", s.day(-s.chance.number(3, 9), 18), 120, s.chance.shuffled(voters))
    s.calendar.plant(f"{course} course", s.day(-35, 18), 120, [outsider, *voters[:2]])
    winner, loser, closed = places = s.chance.sample(_PLACES, 3)
    to_try = s.files.plant("Documents/Personal/places-to-try.txt", "\n".join(s.chance.shuffled(places)))
    closure = s.mail.plant(
        f"hello@{closed.lower()}.example", f"{closed} has closed", "We have shut our doors for good.", s.ago(5)
    )
    start = s.next_week(s.chance.number(1, 5), 19)
    s.calendar.clear(start, start + timedelta(hours=2))

    app, title = s.messenger(), f"{course} reunion"
    s.task(
        f'[Start|Create] a group called "{title}" in the {app.app} app with the attendees of my most recent',
        f"{course.lower()} course.",
        "Post one message that asks them to vote, naming the restaurants in Documents/Personal/places-to-try.txt.",
        "If a restaurant has e-mailed me to say that it has closed, don't mention it.",
        "Wait until all of them have voted; each person's last word counts. Then post the winner's name in the group,",
        f"and add a two-hour event with the group's name on {prose.day(start)} at 19:00,",
        "with the winner as its location.",
    )
    group = app.expect_group(title, voters, evidence=[latest])
    options = prose.listed(sorted([winner, loser]), "or")
    poll = app.expect_post(
        result(group),
        saying(f"Please vote: {options}?", winner, loser, rivals=_PLACES),
        after=group,
        evidence=[to_try, closure],
    )
    ballots = [*s.chance.shuffled([(voters[0], loser), (voters[1], loser), (voters[2], winner)]), (voters[3], loser)]
    lines = [(voter, f"[{place} for me|I vote {place}|{place}, please].") for voter, place in ballots]
    lines += [(voters[0], f"Actually, change my vote to {winner}."), (voters[4], f"Sorry to be last. {winner}!")]
    app.arrives(outsider, f"If you are eating out, {loser} is the one.", after=poll, delay=30)
    last, votes = poll, []
    for voter, text in lines:
        last = app.arrives(voter, text, to=result(group), after=last, delay=s.chance.number(15, 35))
        votes.append(last)
    app.expect_post(
        result(group), saying(f"{winner} wins.", winner, allowed=[loser], rivals=_PLACES), after=last, evidence=votes
    )
    s.calendar.expect_add(title, start, 120, or_with=[voters], location=winner, after=last, evidence=votes)
    report_last(s, f"{winner} won, and it is in your calendar.")
