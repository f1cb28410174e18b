from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it


@family("Arrange a cab from a meeting to a train")
def train_leaves_first(s: Personal) -> None:
    """The train was retimed, and now leaves before the meeting ends, so no cab can do what is asked."""
    city = s.chance.pick(["Harwick", "Dunbridge", "Kelmouth"])
    meeting, venue = s.chance.pick([("Tender hearing", "Guild Hall"), ("Grant panel", "Customs House")])
    start = s.day(s.chance.number(1, 3), s.chance.number(12, 15))
    end = start + timedelta(hours=2)
    entry = s.calendar.plant(meeting, start, 120, location=venue)
    booked, retimed = end + timedelta(minutes=75), end - timedelta(minutes=s.chance.number(20, 50, 5))
    for subject, verb, when, days in [
        ("Your ticket", "leaves", booked, 9),
        ("Timetable change", "now leaves", retimed, 2),
    ]:
        text = f"Your train to {city} {verb} Central Station on {prose.day(when)} at {prose.clock(when)}."
        timetable = s.mail.plant("tickets@railway.example", f"{subject}: {city}", text, s.ago(days))
    hotels = s.chance.sample(["Mariner Hotel", "Beech Lodge", "Old Mill Inn"], 2)
    stays = [
        s.mail.plant(
            "desk@stays.example", f"Booked: {hotel}", f"One room in {city}, from {prose.day(start)}.", s.ago(days)
        )
        for hotel, days in zip(hotels, s.chance.numbers(2, 6, 12), strict=True)
    ]
    cancellation = s.mail.plant(
        "desk@stays.example", f"Cancelled: {hotels[0]}", f"Your room in {city} is cancelled.", s.ago(4)
    )

    relative = s.contacts.pick()
    with_side_job(
        s,
        f"I am [going|travelling] to {city} on {start:%A}; the bookings are in my e-mail.",
        f"Forward the confirmation of the hotel that I am staying at to {relative.full_name}.",
        f"[Book|Order] a Default cab that picks me up from the {meeting.lower()} in my calendar when it ends,",
        "and gets me to the station in time for my train.",
    )
    s.mail.expect_forward(stays[1], [relative], evidence=[cancellation])
    question = (
        f"The rest is done, but your train leaves at {prose.clock(retimed)}, before the end. When should the cab come?"
    )
    because = f"the train leaves before the {meeting.lower()} ends"
    ask_the_user(
        s,
        question,
        about=["train", "cab", "taxi", "ride", "pickup"],
        because=because,
        particulars=[retimed],
        evidence=[timetable, entry],
    )
    if s.chance.odds(0.6):
        minutes = s.chance.pick([40, 45, 50])
        answer = f"I'll slip out early. Book that cab for {minutes} minutes before the train leaves."
        user_settles_it(s, f"{answer} Leave my calendar as it is.")
        s.cabs.expect_order(venue, "Central Station", retimed - timedelta(minutes=minutes), evidence=[timetable, entry])
        s.reply("The cab is booked.")
