from benchmark.library.drafting import Personal, family


@family("Bring the address book up to date")
def update_the_address_book(s: Personal) -> None:
    """One number is corrected, one is posted for someone else who has a namesake, and one change comes by e-mail."""
    club, app = s.chance.pick(["Choir", "Drama society", "Chess circle", "Quilting bee"]), s.messenger()
    mover, fumbler, helper, absent, unchanged, writer = members = s.contacts.several(6)
    s.contacts.plant_namesake(absent)
    newcomer = s.contacts.stranger()
    moved, typo, corrected, passed_on, office = (s.contacts.stranger().phone for _ in range(5))
    address = f"{str(writer.email).partition('@')[0]}@{s.chance.pick(['letterbox', 'pigeon', 'newmail'])}.example"

    group = app.plant_group(club, members)
    lines = [
        (s.user, "I'm redoing the contact list. Tell me if your details have changed."),
        (mover, f"[New phone, new number:|My number is now] {moved}"),
        (fumbler, f"[Mine has changed too, it's|I'm on] {typo}"),
        (unchanged, f"No change here. If you've seen {office} on a poster, that's the hall, not me."),
        (helper, f"{absent.first_name} from this group is offline and asked me to pass on a new number: {passed_on}"),
        (fumbler, f"[Oops, that was my old work phone|Ignore what I sent before]. The right one is {corrected}"),
        (
            helper,
            f"We have a new member, not in this chat yet: {newcomer.full_name}, {newcomer.phone}, {newcomer.email}",
        ),
    ]
    for days, (sender, text) in zip(range(8, 1, -1), lines, strict=True):
        app.plant(sender, text, s.ago(days), to=group)
    text = f"I'd rather not post it in the group: my e-mail address is changing to {address} from today."
    email = s.mail.plant(writer, f"{club} contact list", text, s.ago(3))

    s.task(
        f'[The other day|Recently] I asked the "{club}" group in the {app.app} app for changes to their details.',
        "Most answered there, [but check my inbox too|and I think there was an e-mail as well].",
        "[Update|Correct] the phone numbers and e-mail addresses on their contact cards, and change no other field.",
        "[If anyone new is mentioned, add them|Add any new member] as a contact, with phone number and e-mail address.",
        "[There is no need to write to anyone|Don't write to any of them].",
    )
    for person, phone in ((mover, moved), (fumbler, corrected), (absent, passed_on)):
        s.contacts.expect_edit(person, {"phone": phone}, evidence=[group])
    s.contacts.expect_edit(writer, {"email": address}, evidence=[email])
    s.contacts.expect_add(newcomer, "phone", "email", evidence=[group])
    s.reply(f"I have updated four cards and added {newcomer.full_name}.")
