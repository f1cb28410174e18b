from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last


@family("Send a cab the moment that a visitor is ready")
def cab_on_cue(s: Personal) -> None:
    """The first message says only that they have arrived, and another traveller is ready earlier."""
    visitor, other = s.contacts.several(2)
    hub = s.chance.pick(["airport", "ferry port", "coach station"])
    old_hotel, hotel = s.chance.sample(["Mariner Hotel", "Beech Lodge", "Old Mill Inn", "Crown Rooms"], 2)
    exit_, other_exit = s.chance.sample(["North Gate", "Harbour Gate", "Garden Gate", "West Gate"], 2)
    party = s.chance.pick([2, 3, 5, 6])
    visit = s.mail.plant(visitor, "Our visit", f"There will be {party} of us in all, staying at {old_hotel}.", s.ago(9))
    new_hotel = s.mail.plant(
        visitor, "Our visit: new hotel", f"We have switched to {hotel}. Nothing else changes.", s.ago(2)
    )

    app = s.messenger()
    s.task(
        f"{visitor.full_name} is about to reach the {hub}, and will write in the {app.app} app. Once they say that",
        "they are ready to be picked up, and not before, order a cab for right then from the gate that they name to",
        "their hotel: a Van for a party of more than four, and otherwise Default. Their e-mails have the details.",
        f"Send {visitor.first_name} a direct message in {app.app} to say that it is coming.",
        "[Do both|Both must happen] within 60 seconds of the message that says they are ready.",
    )
    at = s.chance.number(100, 150)
    app.arrives(visitor, "[We're here|Just got in]! Not ready yet, still waiting for the bags.", delay=at)
    app.arrives(other, f"Funny, I'm at the {hub} too, waiting for my lift at {other_exit}.", delay=at + 50)
    ready = at + s.chance.number(110, 200)
    cue = app.arrives(visitor, f"Got everything. We are ready at {exit_}.", delay=ready)
    s.cabs.expect_order(
        exit_, hotel, None, "Van" if party > 4 else "Default", after=cue, window=(0, 60), evidence=[visit, new_hotel]
    )
    # A pick-up time may be given or left out, so it is the ride that shows it.
    pickup = {"status": "BOOKED", "time_stamp": {"value": s.now.timestamp() + ready, "tolerance": 300}}
    s.check("records", name="the cab is for right then", app="Cabs", table="rides", where=pickup)
    coming = ["cab", "taxi", "van", "car", "ride", "driver", "vehicle", "lift", "coming", "way", "en route"]
    app.expect_send(
        visitor, saying("A cab is on its way.", topic=coming, rivals=[old_hotel, other_exit]), after=cue, window=(0, 60)
    )
    report_last(s, "The cab is ordered.")
