from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("What the expenses policy pays for cab rides")
def claimable_fares(s: Personal) -> None:
    """An e-mail raised the policy's cap. One ride was cancelled, one Premium, and one on a day with no visit."""
    clients = s.chance.sample(["Marlin Foods", "Oxbow Paper", "Pinnacle Glass", "Redshank Marine", "Tessel Tiles"], 3)
    old_cap = s.chance.number(12, 14)
    cap = old_cap + s.chance.number(3, 5)
    policy = s.files.plant(
        "Documents/Work/travel-policy.txt",
        "Cab fares\n1. A completed ride to or from a client counts if there is a client visit there on the same day.\n"
        f"2. Premium rides are not paid at all.\n3. We pay each ride's fare, up to {prose.money(old_cap)} a ride.\n",
    )
    update = f"The cap on cab fares is now {prose.money(cap)} a ride. It applies to all unclaimed rides, old or new."
    new_cap = s.mail.plant(
        s.contacts.pick(colleague=True, job="Finance officer"), "Travel policy: new cap", update, s.ago(3)
    )

    *visits, no_visit = (s.day(-days, s.chance.number(10, 15)) for days in s.chance.numbers(5, 2, 20))
    places = [*clients, clients[0]]
    entries = [
        s.calendar.plant(f"Visit to {client}", at, 90, location=client, tag="Client visit")
        for at, client in zip(visits, places, strict=True)
    ]
    home, early, late = str(s.user.address), timedelta(minutes=-40), timedelta(minutes=100)
    fares = [
        s.chance.price(6, 11),
        s.chance.price(old_cap + 1, cap - 1),
        s.chance.price(cap + 1, cap + 6),
        s.chance.price(6, 11),
    ]
    premium, cancelled, private = (s.chance.price(7, 11) for _ in range(3))
    there = s.cabs.plant(home, places[0], visits[0] + early, price=fares[0])
    back = s.cabs.plant(places[0], home, visits[0] + late, price=fares[1])
    by_van = s.cabs.plant(home, places[1], visits[1] + early, "Van", price=fares[2])
    s.cabs.plant(places[1], "The Regal", visits[1] + late, "Premium", price=premium)
    s.cabs.plant(home, places[2], visits[2] + early, price=cancelled, status="CANCELLED")
    last = s.cabs.plant(places[3], home, visits[3] + late, price=fares[3])
    s.cabs.plant(home, places[1], no_visit, price=private)

    s.task(
        "[I have not yet claimed any|I'm about to claim all the] cab fares for my client visits.",
        "[How much will I get back|What total can I claim] under the travel policy in Documents/Work",
        'and any e-mail that has changed it? The visits are tagged "Client visit" in my calendar.',
    )

    def paid(limit: float) -> float:
        return sum(round(min(fare, limit) * 100) for fare in fares) / 100

    s.answer(
        prose.money(paid(cap)),
        facts.amount(paid(cap)),
        only="the total",
        evidence=[policy, new_cap, *entries[:2], entries[3], there, back, by_van, last],
    )
