from benchmark.library.drafting import Personal, facts, family, saying
from benchmark.library.drafting.turns import report_last


@family("Pass on short-lived locker codes as they come")
def relay_the_codes(s: Personal) -> None:
    """Each code goes to whoever collects that parcel, and one of them has swapped. One parcel is not on the list."""
    service = s.chance.pick(["Boxhop", "Parcelpoint", "Lockerly"])
    *parcels, private = s.chance.sample(["posters", "lanyards", "trophies", "programmes", "balloons"], 4)
    *collectors, former = s.contacts.several(4)
    on_file = zip(parcels, [former, *collectors[1:]], strict=True)
    lines = s.chance.shuffled(f"{parcel}: {person.full_name}" for parcel, person in on_file)
    run = s.files.plant("Documents/Work/parcel-run.txt", "\n".join(lines))
    text = f"I can't make the parcel run, so {collectors[0].full_name} will collect the {parcels[0]}."
    swap = s.mail.plant(former, f"{service} parcel run", text, s.ago(3))

    app = s.messenger()
    s.task(
        f"In a few minutes {service} will start e-mailing me locker codes, one for each of the three parcels in",
        "Documents/Work/parcel-run.txt. The file says who collects each, but check my inbox for a swap first.",
        "[The codes expire fast|The codes don't last], so send each to its collector within 35 seconds of its arrival,",
        f"in a direct message in the {app.app} app. Ignore codes for any other parcel.",
    )
    order = s.chance.shuffled(zip(parcels, collectors, strict=True))
    at, codes = s.chance.number(150, 200), s.chance.numbers(4, 100_000, 999_999)
    for parcel, collector in [order[0], (private, None), *order[1:]]:
        code = codes.pop()
        text = f"The locker with your {parcel} opens with {code}."
        arrival = s.mail.arrives(f"codes@{service.lower()}.example", f"Your {service} code", text, delay=at)
        if collector:
            app.expect_send(
                collector,
                saying(f"Your code is {code}.", facts.code(code)),
                after=arrival,
                window=(0, 35),
                evidence=[run, swap] if parcel == parcels[0] else [run],
            )
        at += s.chance.number(50, 90)
    report_last(s, "I passed on all three codes.")
