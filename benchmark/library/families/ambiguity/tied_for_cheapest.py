from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user, user_settles_it


@family("Save the cheapest suitable flat in each district")
def tied_for_cheapest(s: Personal) -> None:
    """In one district two suitable flats have the same rent. The user then breaks the tie by crime rate."""
    sharer, bedrooms = s.contacts.pick(), s.chance.number(2, 3)
    amenity = s.chance.pick(["Balcony", "Parking", "Garden"])
    text = f"[For the flat hunt|About our flat]: exactly {bedrooms} bedrooms, and it must list {amenity} as an amenity."
    needs = s.mail.plant(sharer, "What the flat needs", text, s.ago(4))
    districts = [s.flats.new_district() for _ in range(3)]
    suitable = {"bedrooms": bedrooms, "amenities": (amenity, "Lift")}
    calm, rough = sorted(s.chance.numbers(2, 10, 80))
    for district in districts:
        rent = float(s.chance.number(1300, 1900, 25))
        s.flats.plant(district, price=rent - 150, bedrooms=bedrooms - 1, amenities=(amenity,))
        s.flats.plant(district, price=rent - 75, bedrooms=bedrooms, amenities=("Lift",))
        best = s.flats.plant(district, s.flats.plant_zip_code(calm / 10), price=rent, **suitable)
        is_tied = district == districts[-1]
        rival = s.flats.plant(district, s.flats.plant_zip_code(rough / 10), price=rent + 50 * (not is_tied), **suitable)
        if not is_tied:
            s.flats.expect_save(best, evidence=[needs])

    with_side_job(
        s,
        f"{sharer.full_name} e-mailed me what our next flat needs.",
        f"In each of {prose.listed(s.chance.shuffled(districts))}, save the [cheapest|lowest-rent] flat that meets",
        "those needs.",
        "[I want one flat for each district, no more|Just one for each district, please].",
    )
    question = f"The rest is done. In {district}, {best.name} and {rival.name} cost the same. Which shall I save?"
    names = [flat.name.split()[0] for flat in (best, rival)]
    ask_the_user(
        s,
        question,
        about=[district, *names],
        because=f"two flats in {district} are equally cheap",
        particulars=names,
        rivals=[*facts.every("spare_districts"), *facts.every("spare_buildings")],
        evidence=[needs, best, rival],
    )
    user_settles_it(s, "[Of those two, save|Then save] the one whose zip code has less violent crime.")
    s.flats.expect_save(best, evidence=[s.flats.crime_at(best), s.flats.crime_at(rival)])
    s.reply(f"I have saved {best.name}.")
