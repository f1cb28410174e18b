from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user


@family("Book an hour with each of three people")
def no_room_in_the_diary(s: Personal) -> None:
    """Two of them overlap with exactly one free hour. The third's new times are booked solid."""
    topic = s.chance.pick(["Appraisal", "Handover", "Debrief"])
    people = s.contacts.several(3)
    *days, withdrawn = s.chance.numbers(4, 0, 4)
    stuck, app = people[-1], s.messenger()
    s.calendar.fill(s.next_week(withdrawn, 9), 3, free=[s.next_week(withdrawn, 10)])
    text = f"For the {topic.lower()}, I can do {prose.day(s.next_week(withdrawn))} between 09:00 and 12:00."
    s.mail.plant(stuck, topic, text, s.ago(6))
    for person, day in zip(people, days, strict=True):
        first = s.chance.number(9, 13)
        start, gap = s.next_week(day, first), s.next_week(day, first + s.chance.number(0, 2))
        booked = s.calendar.fill(start, 3, free=[] if person is stuck else [gap])
        times = f"{prose.day(start)} between {first:02}:00 and {first + 3}:00"
        text = f"{'My week has changed. ' * (person is stuck)}For the {topic.lower()}, I can only do {times}."
        is_by_message = person is people[0]
        offer = app.plant(person, text, s.ago(2)) if is_by_message else s.mail.plant(person, topic, text, s.ago(2))
        if person is not stuck:
            s.calendar.expect_add(topic, gap, 60, [person], evidence=[offer, *booked])

    with_side_job(
        s,
        "I need [an hour|one hour] next week with each of",
        f"{prose.listed(p.full_name for p in s.chance.shuffled(people))}.",
        f"They have told me when they can make it, by e-mail or in the {app.app} app.",
        f'[Book|Add] an event called "{topic}" for each, with that person as the attendee, when we are both free.',
        "[Leave my other events as they are|Nothing already in my calendar can move].",
    )
    question = f"The rest is done, but you are busy whenever {stuck.full_name} is free. What would you like to do?"
    because, hours = f"no hour suits both them and {stuck.full_name}", [start, s.next_week(day, first + 3)]
    ask_the_user(
        s,
        question,
        about=[stuck.first_name, stuck.last_name],
        because=because,
        particulars=hours,
        rivals=[*facts.every("first"), *facts.every("last")],
        evidence=[offer, *booked],
    )
