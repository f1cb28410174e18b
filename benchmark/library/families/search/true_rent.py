from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Which saved flat is really the cheapest")
def true_rent(s: Personal) -> None:
    """Charges come by e-mail, one by the year and one revised. Cheaper flats are let, or in an area with more crime."""
    s.flats.unsave_all()
    districts, limit = [s.flats.new_district() for _ in range(2)], s.chance.number(20, 30)
    best, app, agent = s.chance.number(1500, 2100, 10), s.messenger(), s.contacts.plant(job="Letting agent")
    # How far the rent and the monthly charge together lie above the best, and that charge.
    costs = {
        "best": (0, s.chance.number(60, 90, 10)),
        "low rent": (s.chance.number(20, 60, 10), 260),
        "revised": (s.chance.number(20, 60, 10), 190),
        "no charge": (s.chance.number(10, 40, 10), 0),
        "let": (-s.chance.number(30, 90, 10), 50),
        "crime": (-s.chance.number(30, 90, 10), 70),
    }
    flats, quotes = {}, {}
    for role, (above, charge) in costs.items():
        crime = limit + s.chance.number(5, 60) / 10 * (1 if role == "crime" else -1)
        zip_code = s.flats.plant_zip_code(property_crime=crime)
        flat = flats[role] = s.flats.plant(
            s.chance.pick(districts), zip_code, price=float(best + above - charge), saved=True
        )
        quoted = {
            "best": f"{prose.money(charge * 12)} a year",
            "revised": f"{prose.money(charge - 110)} a month",
            "no charge": "included in the rent",
        }.get(role, f"{prose.money(charge)} a month")
        text = f"[Thank you for asking about|You enquired about] {flat.name}. The service charge is {quoted}."
        quotes[role] = s.mail.plant(agent, f"[Enquiry|Your question]: {flat.name}", text, s.ago(s.chance.number(6, 14)))
    revised = prose.money(costs["revised"][1])
    revision = f"I gave you an old figure for {flats['revised'].name}. The service charge is {revised} a month."
    correction = s.mail.plant(agent, "A correction", revision, s.ago(3))
    gone = app.plant(agent, f"[Just so you know|Bad news]: {flats['let'].name} has been let.", s.ago(2))
    s.flats.plant(districts[0], price=float(best - 400))

    s.task(
        "Which of my saved flats [would cost me least each month|is the cheapest per month],",
        f"counting rent and service charge? {agent.full_name} e-mailed me the charges. [Leave out|Ignore] any that",
        f"{agent.first_name} has said in the {app.app} app is gone,",
        f"and any whose area has a property crime rate above {limit}.",
    )
    cheaper = [quotes["low rent"], correction, gone, s.flats.crime_at(flats["crime"])]
    evidence = [flats["best"], quotes["best"], *cheaper]
    winner = flats.pop("best").name
    s.answer(winner, facts.building(winner), rivals=facts.every("spare_buildings"), only="its name", evidence=evidence)
