from pathlib import Path

import pytest

from benchmark.formats.contacts_csv import read_contacts
from benchmark.simulation import InputError

EXPORTS = Path(__file__).with_name("exports")
OUTLOOK = (EXPORTS / "outlook-contacts.csv").read_bytes().decode()


def contacts(text, encoding="utf-8-sig"):
    return [row.record or row.fault for row in read_contacts(text.encode(encoding), encoding)]


def test_googles_export():
    rows = read_contacts((EXPORTS / "google-contacts.csv").read_bytes())
    ines, tom, bakery = (row.record for row in rows)
    assert [row.line for row in rows] == [2, 5, 6]
    assert (ines.full_name, ines.email, ines.job) == ("Inês Araújo", "ines@example.com", "Architect")
    assert (ines.address, ines.description) == ("12 Elm Street, Springfield", "Met in Porto, in May.\nPrefers calls.")
    assert (tom.first_name, tom.phone, bakery.full_name) == ("Tom J.", "020 7946 0102", "Corner Bakery")


def test_outlooks_export():
    zoe, raj = contacts(OUTLOOK)
    assert (zoe.full_name, zoe.phone, zoe.city_living, zoe.gender) == (
        "Zoë Müller",
        "+1 202 555 0105",
        "Köln",
        "Female",
    )
    assert (raj.phone, raj.email, raj.gender) == ("+1 202 555 0106", None, "Unknown")


@pytest.mark.parametrize(
    "saved",
    [
        OUTLOOK.replace('","', '";"'),
        "sep=;\n" + OUTLOOK.replace('","', '";"'),
        OUTLOOK.replace('"', "").replace(",", "\t"),
        "My contacts\n\n" + OUTLOOK + ",,,\n\n",
        OUTLOOK.replace("\r\n", "\r"),
        OUTLOOK.replace("ë", "e\u0308"),
        OUTLOOK.replace("First Name", " first_name "),
    ],
)
def test_a_spreadsheets_habits_change_nothing(saved):
    assert contacts(saved) == contacts(OUTLOOK)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_chosen_and_never_guessed(encoding):
    assert contacts(OUTLOOK, encoding) == contacts(OUTLOOK)
    with pytest.raises(InputError, match="choose the encoding"):
        read_contacts(OUTLOOK.encode(encoding))


def test_each_bad_row_says_why_and_the_rest_are_read():
    rows = ["Name,Email,Phone,Age", '"Silva, Ana",ana@example.com,,41.0', ",x@example.com,,", "Bo,bo at home,,"]
    rows += ["Cy,,3.51912E+11,", "Di,,,old", "Ed,,,140", "Fay,,,,extra", "Ana Silva,ana@example.com,,"]
    ana, *faults = contacts("\n".join(rows))
    assert (ana.first_name, ana.last_name, ana.age) == ("Ana", "Silva", 41)
    causes = ["no name", "no e-mail address", "rounded", "no whole number", "100", "5 cells", "line 2 has the same"]
    assert all(cause in fault for cause, fault in zip(causes, faults, strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("Vorname\nAna", "no header"), ('Name\n"Ana\nBo\n', "line 2"), ("Name,Name\na,b", "twice")],
)
def test_a_file_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        contacts(text)
