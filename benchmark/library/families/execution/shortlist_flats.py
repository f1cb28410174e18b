from typing import Any

from benchmark.apps.rent_a_flat import Apartment
from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying


@family("Shortlist the flats that suit a future flatmate")
def shortlist_flats(s: Personal) -> None:
    """The wishes are in an e-mail, and a message raises the budget. Each other listing misses on exactly one point."""
    flatmate, app = s.contacts.pick(), s.messenger()
    district, bedrooms = s.flats.new_district(), s.chance.number(2, 3)
    amenity, other_amenity = s.chance.sample(["Balcony", "Parking", "Garden", "Lift", "Dishwasher"], 2)
    first_budget, limit = s.chance.number(1500, 2100, 50), s.chance.number(3, 6)
    budget = first_budget + s.chance.number(150, 300, 50)
    wishes = (
        f"[I've thought it over|Here is what matters to me]: exactly {bedrooms} bedrooms, "
        f'"{amenity}" among the amenities, and "Pets allowed", because of the dog. '
        f"The rent can be {prose.money(first_budget)} at most."
    )
    email = s.mail.plant(flatmate, "[Our flat hunt|Flat wishes]", wishes, s.ago(6))
    new_budget = app.plant(
        flatmate, f"[I got the raise!|Did my sums again.] We can go up to {prose.money(budget)} for the flat.", s.ago(2)
    )

    safe = [s.flats.plant_zip_code(violent_crime=limit - s.chance.number(3, 20) / 10) for _ in range(3)]
    rough = s.flats.plant_zip_code(violent_crime=limit + s.chance.number(2, 15) / 10)

    def listing(**differences: Any) -> Apartment:
        suitable: dict[str, Any] = {
            "district": district,
            "zip_code": s.chance.pick(safe),
            "price": float(first_budget - s.chance.number(0, 300, 25)),
            "bedrooms": bedrooms,
            "pet_policy": "Pets allowed",
            "amenities": tuple(s.chance.shuffled([amenity, "Laundry"])),
        }
        return s.flats.plant(**(suitable | differences))

    new = [
        listing(price=float(budget - s.chance.number(0, 100, 25))),
        *(listing() for _ in range(s.chance.number(1, 2))),
    ]
    kept = listing(saved=True)
    stale = [listing(zip_code=rough, saved=True), listing(price=float(budget + 50), saved=True)]
    misses = [
        listing(zip_code=rough),
        listing(bedrooms=bedrooms + 1),
        listing(pet_policy="Cats allowed"),
        listing(amenities=(other_amenity, "Laundry")),
        listing(district=s.flats.new_district(), zip_code=None),
    ]

    s.task(
        f"[I'm looking for a flat|I plan to rent a place] in {district} with {flatmate.full_name}, who e-mailed me a",
        f"list of wishes and has since written about it in the {app.app} app. [My own condition is|I also want]",
        f"a violent crime rate below {limit}. [Change|Update] my saved flats in {district} so that they are",
        "exactly the ones that suit us both, and leave my saved flats elsewhere alone.",
        f"[Also|And] reply to {flatmate.first_name}'s e-mail with the names of all the {district} flats that suit us,",
        "and no others.",
    )
    for flat in new:
        s.flats.expect_save(flat, evidence=[email, new_budget, flat, s.flats.crime_at(flat)])
    for flat in stale:
        s.flats.expect_unsave(flat, evidence=[email, new_budget, flat, s.flats.crime_at(flat)])
    names = [flat.name for flat in (*new, kept)]
    others = [flat.name.split()[0] for flat in (*stale, *misses)]
    s.mail.expect_reply(
        email,
        saying(f"These suit us: {prose.listed(names)}.", *map(facts.building, names), rivals=others),
        evidence=[email, new_budget, *new, kept, *map(s.flats.crime_at, [*new, kept])],
    )
    s.reply(f"Your saved flats in {district} are now {prose.listed(names)}.")
