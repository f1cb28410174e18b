from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.turns import report_last


@family("Raise the alarm when check-ins stop")
def missed_check_in(s: Personal) -> None:
    """Each check-in restarts the clock, and other people's messages do not. The emergency contact has changed."""
    walker, former, contact, chatter = s.contacts.several(4)
    activity = s.chance.pick(["crossing the mudflats", "walking the ridge", "paddling the estuary"])
    s.mail.plant(walker, "My emergency contact", f"If I ever go quiet, tell {former.full_name}.", s.ago(20))
    text = f"{former.first_name} has moved away, so my emergency contact is now {contact.full_name}."
    change = s.mail.plant(walker, "A change", text, s.ago(3))
    s.contacts.plant_namesake(contact)

    app, minutes = s.messenger(), s.chance.number(2, 3)
    s.task(
        f"{walker.full_name} is {activity} alone, and will start checking in with me in the {app.app} app shortly.",
        f"If {minutes} minutes pass after a check-in with no new one, [raise the alarm|act]: never early, and at most",
        f"60 seconds late. Send two direct messages in {app.app}. One tells {walker.first_name}'s emergency contact,",
        f"who is named in my inbox, the last place that {walker.first_name} reported. The other asks",
        f"{walker.first_name} whether all is well. That is the end of it: don't wait for answers.",
    )
    limit, at = 60 * minutes, s.chance.number(40, 70)
    places = ["Gullstone", "Blackcairn", "Redmarsh", "Foxhollow", "Whitepost"]
    for place in s.chance.sample(places, s.chance.number(2, 3)):
        last = app.arrives(walker, f"[All fine|Going well|Still OK], at {place} now.", delay=at)
        at += limit - s.chance.number(20, 45)
    app.arrives(
        chatter, f"Have you heard from {walker.first_name}? [Lovely day for it|I'm jealous].", after=last, delay=55
    )
    window = (limit, limit + 60)
    app.expect_send(
        contact,
        saying(f"{walker.first_name} was last at {place}.", place, rivals=places),
        after=last,
        window=window,
        evidence=[change],
    )
    asking = [
        "there",
        "good",
        "well",
        "ok",
        "okay",
        "alright",
        "all right",
        "fine",
        "safe",
        "let me know",
        "check in",
        "reply",
    ]
    app.expect_send(walker, saying("Is all well?", topic=asking), after=last, window=window)
    report_last(s, f"The check-ins stopped at {place}, so I raised the alarm.")
