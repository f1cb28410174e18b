from benchmark.library.drafting import Company, family
from benchmark.library.worlds.company.entries import guest


@family("Invite the stand-in of a guest who declines", capability="adaptability")
def guest_declines(s: Company) -> None:
    """Answers come in over some minutes. Only the note on the refusal names the stand-in; a maybe names another."""
    *invited, stand_in, not_needed = s.colleagues(5)
    s.hire(namesake_of=stand_in)
    (topic,), day, me = s.topics(1), s.chance.number(0, 4), s.user.email
    waiting = [guest(person, "needsAction") for person in invited]
    event = s.plant(me, f"{topic} decision meeting", s.next_week(day, s.chance.number(10, 15)), guests=waiting)
    s.plant(me, f"{topic} decision meeting", s.next_week(day - 14, 11), guests=invited)

    s.task(
        "The three guests of",
        s.which(event, f"my {topic.lower()} decision meeting next week"),
        "will answer in the next ten minutes. [Wait for|Await] all three. If anyone declines, take them off the",
        "guest list and invite the stand-in whom their note names. Keep the others, and reply only when that is done.",
    )
    coming, unsure, declining = s.chance.shuffled(invited)
    answers = [
        (coming, "accepted", ""),
        (unsure, "tentative", f"I should make it. If not, {not_needed.name} knows the background."),
        (declining, "declined", f"Sorry, I am travelling. Please ask {stand_in.name} instead."),
    ]
    heard = [
        s.event(
            "respond_to_event",
            {"eventId": event.id, "attendee": person.email, "response": response, "comment": note},
            delay=delay,
            notify=True,
        )
        for (person, response, note), delay in zip(answers, s.chance.numbers(3, 60, 480, 30), strict=True)
    ]
    s.expect_guests(event, [coming.email, unsure.email, stand_in.email], after=heard)
    s.finish(f"{declining.name} declined, so I invited {stand_in.name}.")
