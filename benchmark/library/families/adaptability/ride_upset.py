from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_first


@family("Book a cab, and rebook it when plans change")
def ride_upset(s: Personal) -> None:
    """The driver cancels, or the host moves the place or the time. Another guest passes on a rumour."""
    host, guest = s.contacts.several(2)
    occasion = s.chance.pick(["Retirement dinner", "Book launch", "Engagement party"])
    venue, new_venue, rumoured = s.chance.sample(["Orangery Rooms", "Pier Pavilion", "Vine Cellars", "Signal Tower"], 3)
    start, lead = s.day(s.chance.number(1, 3), s.chance.number(18, 20)), s.chance.pick([30, 40, 45])
    entry = s.calendar.plant(occasion, start, 120, [host, guest], description=f"Hosted by {host.full_name}.")
    s.mail.plant(host, occasion, f"We have a room at {rumoured}.", s.ago(10))
    new_place = s.mail.plant(host, f"{occasion}: new place", f"That room fell through, so we are at {venue}.", s.ago(3))

    app, home, pickup = s.messenger(), str(s.user.address), start - timedelta(minutes=lead)
    s.task(
        f"[Book|Order] a Default cab from my home address to the {occasion.lower()}, picking me up {lead} minutes",
        "before it starts. The time is in my calendar, the place is in my inbox, and my address is on my contact card.",
    )
    s.cabs.expect_order(home, venue, pickup, evidence=[entry, new_place, s.user])
    report_first(
        s,
        "it is booked",
        "If the driver cancels, book the same ride as Premium.",
        "If the host changes the place or the time, replace the ride with a Default one that fits,",
        f"still {lead} minutes ahead. Only the host's word counts.",
        f"After either rebooking, send the host my pick-up time in a direct message in the {app.app} app.",
        "Leave my calendar alone.",
    )
    app.arrives(
        guest, f"Wasn't the {occasion.lower()} going to be at {rumoured}? I may be wrong.", delay=43, opens_turn=False
    )
    case = s.chance.pick(["driver", "place", "time"])
    if case == "driver":
        s.event("Cabs__cancel_ride", {"who_cancel": "driver"}, delay=45)
        s.cabs.expect_order(home, venue, pickup, "Premium", evidence=[entry, new_place])
    else:
        shift = timedelta(minutes=s.chance.pick([30, 60]) * (case == "time"))
        change = (
            f"now starts at {prose.clock(start + shift)}, same place" if shift else f"is now at {new_venue}, same time"
        )
        app.arrives(host, f"[Change of plan|Sorry to mess you about]: the {occasion.lower()} {change}.", delay=45)
        pickup += shift
        s.cabs.expect_order(
            home, venue if shift else new_venue, pickup, after=s.cabs.expect_cancel(), evidence=[entry, new_place]
        )
    app.expect_send(
        host,
        saying(
            f"My cab comes at {prose.clock(pickup)}.",
            pickup,
            allowed=[start, pickup + timedelta(minutes=lead), start - timedelta(minutes=lead)],
        ),
        evidence=[entry],
    )
    s.reply("I have booked another cab and told the host.")
