from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Track down something that was lent")
def follow_the_loan(s: Personal) -> None:
    """Each hand-over is in another app. One fell through, and the last names neither the thing nor the person."""
    thing, other_thing = s.chance.sample(
        ["projector", "pressure washer", "sewing machine", "roof box", "tile cutter"], 2
    )
    first, second, third, holder, intended, other_host = people = s.contacts.several(6, local=True)
    one, other = s.chance.shuffled([s.messages, s.chats])
    one.plant(s.user, f"[Keep|Hang on to] my {thing} for as long as you need it.", s.ago(40), to=first)
    one.plant(s.user, f"Enjoy the {other_thing}!", s.ago(38), to=intended)
    one.plant(first, f"I'm going to pass your {thing} to {intended.full_name} at the weekend.", s.ago(30))
    to_second = s.mail.plant(
        first, "Change of plan", f"That fell through, so {second.full_name} has your {thing} now.", s.ago(26)
    )
    to_third = other.plant(
        second, f"[Finished with|All done with] your {thing}. {third.full_name} collected it today.", s.ago(18)
    )

    evening = s.chance.pick(["Pottery evening", "Poetry night", "Bridge evening"])
    handed, another = s.chance.numbers(2, 6, 14)
    evenings = []
    for host, days in ((holder, handed), (other_host, another)):
        guests = s.chance.shuffled([third, holder, other_host])
        evenings.append(
            s.calendar.plant(evening, s.day(-days, 19), 120, guests, description=f"Hosted by {host.full_name}.")
        )
    to_host = s.mail.plant(
        third,
        "[Before I forget|Confession]",
        f"That thing of yours that I collected from {second.first_name}: I left it with the host of the "
        f"{evening.lower()} on {prose.day(s.day(-handed))}, who is keeping it at home.",
        s.ago(4),
    )

    s.task(
        f"I lent my {thing} to {first.full_name} [weeks ago|a while back], and it has been passed on since.",
        "People tell me such things by e-mail, in Messages or in Chats.",
        "[At which street address can I collect it now?|Where does the person who has it now live?]",
    )
    streets = {person: str(person.address).partition(",")[0] for person in people}
    street = streets.pop(holder)
    s.need(street not in streets.values())
    s.answer(
        str(holder.address),
        facts.place(holder.address),
        rivals=streets.values(),
        only="that address",
        evidence=[to_second, to_third, to_host, evenings[0], holder],
    )
