from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("Who has not answered the invitation")
def silent_guest(s: Personal) -> None:
    """Answers are in three apps and the trash, and one is given for someone else. The silent guest wrote off topic."""
    party = s.chance.pick(["housewarming", "garden party", "fondue night", "midsummer picnic"])
    by_mail, deleted, by_text, by_chat, speaker = s.contacts.several(5)
    # These two have no past in the world, so that no other plan of theirs can be taken for an answer.
    silent, spoken_for = s.contacts.plant(), s.contacts.plant()
    guests = s.chance.shuffled([by_mail, deleted, by_text, by_chat, speaker, silent, spoken_for])
    subject, when = f"Invitation: {party}", prose.day(s.next_week(5))
    invitation = s.mail.plant_sent(
        guests, subject, f"I am having a {party} on {when}. [Can you come?|Let me know!]", s.ago(9)
    )

    def answer() -> str:
        return f"[I'd love to come to|Count me in for|I'm afraid I'll miss|Sadly I can't make] your {party}."

    answers = [
        s.mail.plant(by_mail, f"Re: {subject}", answer(), s.ago(8)),
        s.mail.plant(deleted, f"Re: {subject}", answer(), s.ago(7), folder="trash"),
        s.messages.plant(by_text, answer(), s.ago(6)),
        s.chats.plant(by_chat, f"Got your invitation for {when}. [I'll be there|I'm away then, sorry]!", s.ago(5)),
        s.messenger().plant(
            speaker, f"{spoken_for.first_name} and I [will both come to|both have to miss] the {party}.", s.ago(4)
        ),
    ]
    s.messenger().plant(silent, "[Do you know a good plumber?|What was the name of your optician?]", s.ago(3))
    namesake = s.contacts.plant_namesake(silent)
    s.messenger().plant(namesake, f"I heard about your {party}. If there's room for one more, I'll come!", s.ago(2))

    s.task(
        f"I e-mailed an invitation to my {party}. [Which of the people I invited has not said yes or no?|"
        "One of those I invited still hasn't answered it. Who?]",
        "Answers came by e-mail, in Messages and in Chats, and I may have deleted an e-mail.",
        "An answer that one guest gave for another counts.",
    )
    s.answer(
        silent.full_name,
        facts.person(silent.full_name),
        rivals=[*facts.every("first"), *facts.every("last")],
        only="their full name",
        evidence=[invitation, *answers, silent],
    )
