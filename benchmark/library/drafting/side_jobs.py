"""Small, clear jobs that stand beside a family's own, on topics and days that no family uses."""

from benchmark.library import prose
from benchmark.library.drafting import facts
from benchmark.library.drafting.personal import Personal
from benchmark.library.drafting.wording import saying


def with_side_job(s: Personal, *sentences: str) -> None:
    """Set the task: these sentences, and before or after them a job for this turn that has nothing to do with them."""
    job = s.chance.pick([_pass_on_a_code, _save_a_number, _enter_an_appointment, _file_a_warranty])(s)
    first, second = s.chance.shuffled([" ".join(sentences), job])
    s.task(first, "[On another matter.|One more thing.|And a separate job.]", second)


def _pass_on_a_code(s: Personal) -> str:
    keeper, friend = s.contacts.several(2)
    place = s.chance.pick(["boat shed", "bike cage", "tool store"])
    old, new = s.chance.numbers(2, 3000, 9999)
    s.mail.plant(keeper, f"The {place}", f"The padlock on the {place} opens with {old}.", s.ago(12))
    news = s.mail.plant(
        keeper, "New padlock", f"I had to replace the padlock on the {place}. It is {new} now.", s.ago(3)
    )
    app = s.messenger()
    app.expect_send(
        friend, saying(f"The padlock opens with {new}.", facts.code(new), allowed=[facts.code(old)]), evidence=[news]
    )
    return (
        f"[Send|Give] {friend.full_name} the current padlock number for the {place}, which is in my e-mail, "
        f"in a direct message in the {app.app} app."
    )


def _save_a_number(s: Personal) -> str:
    person, app = s.contacts.pick(), s.messenger()
    mistyped, right = (f"+191755501{ending}" for ending in s.chance.numbers(2, 10, 99))
    app.plant(person, f"I have a new phone number: {mistyped}", s.ago(3))
    news = app.plant(person, f"[Oops|Sorry], I mistyped my new number. It is {right}", s.ago(2))
    s.contacts.expect_edit(person, {"phone": right}, evidence=[news])
    return f"{person.full_name} sent me a new phone number in the {app.app} app; [put it on|update] their contact card."


def _enter_an_appointment(s: Personal) -> str:
    what = s.chance.pick(["Hearing test", "Passport interview", "Blood donation"])
    first, moved = (s.day(days, s.chance.number(9, 16)) for days in s.chance.numbers(2, 15, 24))
    s.calendar.clear(moved.replace(hour=0))
    for subject, verb, when, days in [("booked", "is", first, 9), ("moved", "is now", moved, 2)]:
        text = f"Your appointment {verb} on {prose.day(when)} at {prose.clock(when)}, and takes 30 minutes."
        latest = s.mail.plant("appointments@civiccentre.example", f"{what}: {subject}", text, s.ago(days))
    s.calendar.expect_add(what, moved, 30, evidence=[latest])
    return f'[Put|Enter] the {what.lower()} that I was e-mailed about in my calendar, as "{what}".'


def _file_a_warranty(s: Personal) -> str:
    thing, other = s.chance.sample(["freezer", "lawnmower", "dehumidifier", "tumble dryer"], 2)
    texts = [f"Warranty for your {thing}: two years.", f"Warranty for your {other}: one year.", f"Manual: {thing}."]
    paths = [
        s.files.plant(f"Documents/Unsorted/page-{number}.txt", text)
        for number, text in zip(s.chance.numbers(3, 10, 99), texts, strict=True)
    ]
    s.files.expect_move(paths[0], s.files.plant_folder("Documents/Warranties"))
    return f"Move the {thing}'s warranty from Documents/Unsorted to Documents/Warranties, under the same file name."
