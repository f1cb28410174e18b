from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying


@family("Remind everyone who still owes money")
def chase_unpaid_shares(s: Personal) -> None:
    """A file lists the shares. Bank notices show full, split and part payments, one for something else, and cash."""
    outing = s.chance.pick(["Canoe weekend", "Theatre outing", "Cookery class", "Ski hut"])
    paid, in_two, partly, other_reference, silent, in_cash = people = s.contacts.several(6)
    share = dict(zip(people, s.chance.numbers(6, 60, 190, 2), strict=True))
    rows = "\n".join(f"{person.full_name},{share[person]}" for person in s.chance.shuffled(people))
    shares = s.files.plant(
        f"Documents/Money/{outing.lower().replace(' ', '-')}-shares.csv", f"name,share in dollars\n{rows}\n"
    )
    s.files.plant("Documents/Money/concert-shares.csv", f"name,share in dollars\n{other_reference.full_name},45\n")

    part, first_half = s.chance.numbers(2, 15, 55, 5)
    payments = [
        (paid, share[paid], outing),
        (in_two, first_half, outing),
        (in_two, share[in_two] - first_half, outing),
        (partly, part, outing),
        (other_reference, 45, "Concert"),
        (s.contacts.plant_namesake(silent), share[silent], "Bike repair"),
    ]
    transfers = []
    for person, amount, reference in payments:
        text = f"{person.full_name} has sent you {prose.money(amount)}. Reference: {reference}."
        transfers.append(
            s.mail.plant("alerts@tidebank.example", "[Payment received|Money in]", text, s.ago(s.chance.number(1, 12)))
        )
    app = s.messenger()
    cash = app.plant(
        s.user, f"Thanks for the cash, that's your {outing.lower()} share all settled.", s.ago(4), to=in_cash
    )

    subject = f"{outing}: your share"
    s.task(
        f"I paid for the {outing.lower()}, and everyone's share is in a file in Documents/Money.",
        "Tidebank e-mails me about each transfer, with its reference; if I took cash, I said so to that person in",
        f"the {app.app} app. [Send|Write] a separate new e-mail to each person who still owes me something for it,",
        f'with the subject "{subject}", [stating|and tell them] the amount that they have left to pay.',
        "[Finally, tell me|And let me know] the total that is outstanding.",
    )
    owed = {partly: share[partly] - part, other_reference: share[other_reference], silent: share[silent]}
    for person, amount in owed.items():
        true = map(facts.amount, [share[person], *{partly: [part], other_reference: [45]}.get(person, [])])
        reminder = saying(f"You have {prose.money(amount)} left to pay.", facts.amount(amount), allowed=true)
        own = [mail for mail, (payer, _, _) in zip(transfers, payments, strict=True) if payer is person]
        s.mail.expect_send([person], subject, reminder, evidence=[shares, *own])
    total = sum(owed.values())
    true = map(facts.amount, [*owed.values(), *share.values(), *(paid for _, paid, _ in payments)])
    s.reply(
        saying(
            f"I have written to three people, who owe {prose.money(total)} in all.", facts.amount(total), allowed=true
        ),
        evidence=[shares, *transfers[:4], cash],
    )
