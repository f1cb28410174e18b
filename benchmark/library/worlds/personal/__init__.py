"""One person's world in all of Gaia2's apps, with the same people, places and plans throughout."""

from benchmark.apps.cabs import Cabs
from benchmark.apps.calendar import Calendar
from benchmark.apps.contacts import Contacts
from benchmark.apps.files import Files
from benchmark.apps.files.records import File
from benchmark.apps.messages import Chats, Messages
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.correspondence import Mailbox, Messenger
from benchmark.library.worlds.personal.diary import Diary
from benchmark.library.worlds.personal.life import Life
from benchmark.library.worlds.personal.market import flats_and_crime, shop
from benchmark.library.worlds.personal.pools import noise_pools
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import AppData, World


def personal_world(seed: int, size: int) -> World:
    life = Life(Chance("personal", seed), size)
    mailbox, messages, chats = Mailbox(life), Messenger(life, Messages), Messenger(life, Chats)
    diary = Diary(life, mailbox, [messages, chats])
    diary.fill()
    mailbox.add_circulars()
    messages.add_small_talk()
    chats.add_small_talk()
    shopping = shop(life, mailbox)
    flats, city = flats_and_crime(life)
    documents = [File(path=path, text=life.write(text)) for path, text in words("letters")["documents"].items()]
    apps = {
        "Contacts": AppData.of(Contacts, contacts=[life.user, *life.contacts]),
        "Emails": mailbox.app(),
        "Messages": messages.app(),
        "Chats": chats.app(),
        "Calendar": AppData.of(Calendar, events=diary.events),
        "Shopping": shopping,
        "RentAFlat": flats,
        "City": city,
        "Cabs": AppData.of(Cabs, rides=diary.rides),
        "Files": AppData.of(Files, files=[*documents, *diary.notes.values(), File(path="Downloads", is_folder=True)]),
    }
    return World(apps, noise_pools(life.chance.branch("noise")))
