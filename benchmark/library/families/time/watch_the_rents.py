from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying
from benchmark.library.drafting.turns import report_last


@family("Catch a rent cut that nothing announces")
def watch_the_rents(s: Personal) -> None:
    """The agent has to keep looking. One cut is too small, and one is for a flat that takes no pets."""
    sharer, app, district = s.contacts.pick(), s.messenger(), s.flats.new_district()
    limit = s.chance.number(1300, 1800, 50)
    app.plant(sharer, f"For the flat: {prose.money(limit + 100)} a month at most, and it has to allow pets.", s.ago(7))
    wishes = app.plant(
        sharer, f"[Money is tighter than I thought|New sums]: the rent can be {prose.money(limit)} at most.", s.ago(2)
    )
    target, near, no_pets, _ = (
        s.flats.plant(district, price=float(limit + s.chance.number(125, 400, 25)), pet_policy=policy)
        for policy in ("Pets allowed", "Pets allowed", "No pets", "Pets allowed")
    )
    s.flats.plant(district, price=float(limit - 100), pet_policy="No pets")

    s.task(
        f"Landlords in {district} are [cutting|dropping] their rents over the next six minutes, and the app gives no",
        f"notifications of that, so keep checking. As soon as a flat there meets what {sharer.full_name} asked for in",
        f"the {app.app} app, save it and send {sharer.first_name} its name in a direct message in {app.app},",
        "both within 60 seconds of the cut.",
        "[One flat is enough|Stop after the first].",
    )
    at = s.chance.number(200, 320)
    cuts = [
        (no_pets, limit - 50, at - 120),
        (near, limit + 50, at - 70),
        (target, limit - s.chance.number(25, 100, 25), at),
    ]
    for flat, rent, delay in cuts:
        cut = s.event(
            "RentAFlat__update_apartment", {"apartment_id": flat.apartment_id, "new_price": rent}, delay=delay
        )
    s.flats.expect_save(target, after=cut, window=(0, 60), evidence=[wishes])
    app.expect_send(
        sharer,
        saying(f"{target.name} fits now.", facts.building(target.name), rivals=facts.every("spare_buildings")),
        after=cut,
        window=(0, 60),
        evidence=[wishes],
    )
    report_last(s, f"I saved {target.name}.")
