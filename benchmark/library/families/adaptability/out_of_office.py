from benchmark.library.drafting import Personal, family, saying
from benchmark.library.drafting.personal.mail import Party
from benchmark.library.drafting.turns import report_last


@family("Get a document to every reviewer")
def out_of_office(s: Personal) -> None:
    """One reviewer confirms, one is away and names a deputy who has a namesake, and one has a new address."""
    paper = s.chance.pick(["Charter", "Prospectus", "Handbook"])
    fine, away, moved, deputy, bystander = s.contacts.several(5)
    s.contacts.plant_namesake(deputy)
    review = s.calendar.plant(
        f"{paper} review", s.next_week(s.chance.number(0, 4), 11), 60, s.chance.shuffled([fine, away, moved])
    )
    statuses = ["Status: approved", "Status: draft", "Status: withdrawn"]
    approved, *_ = (
        s.files.plant(f"Documents/{paper}/version-{letter}.txt", f"{paper}\n{status}")
        for letter, status in zip(s.chance.shuffled("abc"), statuses, strict=True)
    )

    s.task(
        f"[Send|E-mail] the approved version in Documents/{paper} to each attendee of next week's {paper.lower()}",
        f'review, as an attachment to a separate new e-mail with the subject "{paper}". Then wait until all of them',
        "have answered.",
        "If someone is away, send the same to the stand-in that they name. If someone gives a new address, put it on",
        "their contact card and send the same there. Those are new e-mails too, and will get no answer.",
    )

    def send(to: Party, after: str | None = None) -> str:
        return s.mail.expect_send(
            [to],
            paper,
            saying("Here it is.", closed=True),
            attachments=[approved],
            after=after,
            evidence=[approved] if after else [review, approved],
        )

    address = f"{str(moved.email).partition('@')[0]}@newpost.example"
    texts = {
        fine: "[Got it, thank you|Received. I will read it tonight].",
        away: f"I am away until next month. {deputy.full_name} [is standing in for me|covers for me].",
        moved: f"I no longer open attachments at this address. Please use {address} from now on.",
    }
    answers = {}
    for (person, text), delay in zip(texts.items(), s.chance.numbers(3, 40, 160, 20), strict=True):
        sent = send(person)
        answers[person] = s.mail.answers(person, sent, text, after=sent, delay=delay)
    s.mail.arrives(bystander, "Out of office", f"I am away this week. {fine.full_name} has my keys.", delay=35)
    send(deputy, answers[away])
    send(address, answers[moved])
    s.contacts.expect_edit(moved, {"email": address}, after=answers[moved])
    report_last(s, "Everyone has it, or their stand-in does.", after=answers[fine])
