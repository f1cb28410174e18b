from benchmark.library import prose
from benchmark.library.drafting import Personal, family
from benchmark.library.drafting.side_jobs import with_side_job
from benchmark.library.drafting.turns import ask_the_user

_FIRMS = ["Ashdown", "Brockley", "Corwin", "Denholm", "Elsworth"]
_TRADES = ["Plastering", "Roofing", "Tiling", "Glazing", "Joinery"]


@family("Forward each tradesperson's invoice")
def invoice_never_came(s: Personal) -> None:
    """Every firm sent an estimate, and one corrected its invoice. One never sent an invoice at all."""
    jobs = list(
        zip(
            s.chance.sample(_FIRMS, 4),
            s.chance.shuffled(_TRADES),
            strict=False,
        )
    )
    payer = s.contacts.pick()
    s.contacts.plant_namesake(payer)
    visits = []
    for place, ((name, trade), days) in enumerate(zip(jobs, s.chance.numbers(4, 8, 20), strict=True)):
        firm, sender, cost = f"{name} {trade}", f"office@{name.lower()}.example", s.chance.number(200, 900, 10)
        visits.append(s.calendar.plant(f"{firm} at the house", s.day(-days, 9), 240, tag="Renovation"))
        text = f"{firm} estimates {prose.money(cost)}. This is not a bill; we charge once the work is done."
        s.mail.plant(sender, "Your estimate", text, s.ago(days + 9))
        if place == 0:
            continue
        invoice = s.mail.plant(sender, "Invoice", f"Please pay {firm} {prose.money(cost + 40)}.", s.ago(days - 2))
        if place == 1:
            text = f"This replaces our earlier invoice. Please pay {firm} {prose.money(cost + 15)}."
            invoice = s.mail.plant(sender, "Corrected invoice", text, s.ago(days - 5))
        s.mail.expect_forward(invoice, [payer], evidence=visits[-1:])

    with_side_job(
        s,
        f"{payer.full_name} is [paying for|settling the bills for] the work on the house.",
        "For each firm whose visit is tagged Renovation in my calendar,",
        f"forward that firm's invoice from my inbox to {payer.first_name}.",
        "[If there are several, send only the latest|Where one was replaced, send just the new one].",
    )
    name, trade = jobs[0]
    question = f"The rest is done, but {name} {trade} has sent only an estimate. Shall I forward that, or wait?"
    ask_the_user(
        s,
        question,
        about=[name, trade],
        because=f"{name} {trade} has sent no invoice",
        rivals=[*_FIRMS, *_TRADES],
        evidence=visits[:1],
    )
