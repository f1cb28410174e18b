"""Contacts from CSV, as Google Contacts and Outlook export them or as a person types them in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from benchmark.apps.contacts import Contact, Contacts
from benchmark.formats.rows import MAX_ROWS, Encoding, Row, record_of, text_of
from benchmark.simulation import InputError
from benchmark.simulation.plain import digest

_PLACES = ("home", "business", "other")
# By field, its columns in order of preference, without case, spaces or punctuation.
_COLUMNS = {
    "first_name": ["firstname", "givenname"],
    "middle_name": ["middlename", "additionalname"],
    "last_name": ["lastname", "familyname", "surname"],
    "name": ["name", "fullname", "displayname"],
    "company": ["organizationname", "organization1name", "company"],
    "email": ["email1value", "emailaddress", "email", "email2value", "email2address", "email3address"],
    "phone": [
        *("phone1value", "primaryphone", "mobilephone", "phone", "phonenumber", "mobile", "phone2value"),
        *(f"{place}phone" for place in _PLACES),
    ],
    "job": ["organizationtitle", "organization1title", "jobtitle", "occupation", "profession", "job"],
    "description": ["notes", "description"],
    "address": ["address1formatted", "address1street", "address", *(f"{place}street" for place in _PLACES)],
    "city_living": ["address1city", "city", "cityliving", *(f"{place}city" for place in _PLACES)],
    "country": [
        *("address1country", "country"),
        *(f"{place}{country}" for place in _PLACES for country in ("countryregion", "country")),
    ],
    "gender": ["gender"],
    "age": ["age"],
    "nationality": ["nationality"],
}
_KNOWN = {column for columns in _COLUMNS.values() for column in columns}
_NAMES = {*_COLUMNS["first_name"], *_COLUMNS["last_name"], *_COLUMNS["name"]}
_GENDERS = {"female": "Female", "f": "Female", "male": "Male", "m": "Male", "other": "Other"}
_SEVERAL = ":::"  # Google puts this between the values of one cell.
_LINES_BEFORE_HEADER = 20
MAX_COLUMNS = 1_000


def read_contacts(content: bytes, encoding: Encoding = "utf-8-sig") -> list[Row[Contact]]:
    text = text_of(content, encoding)
    delimiter, header_line, header = _header(text)
    rows: list[Row[Contact]] = []
    lines_by_id: dict[str, int] = {}
    for line, cells in _lines(text, delimiter, strict=True):
        if line <= header_line or not any(cells) or _columns(cells) == header:
            continue
        if len(rows) == MAX_ROWS:
            raise InputError(f"the file may have at most {MAX_ROWS:,} contacts")
        try:
            contact = _contact(header, cells)
            if (first := lines_by_id.setdefault(contact.contact_id, line)) != line:
                raise InputError(f"line {first} has the same name, e-mail address and phone number")
            rows.append(Row(line, contact))
        except InputError as error:
            rows.append(Row(line, fault=error.reason))
    return rows


def _header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and columns of the early row that has most known columns, a name among them."""
    candidates = [
        (delimiter, line, columns)
        for delimiter in ",;\t|"
        for line, cells in islice(_lines(text, delimiter, strict=False), _LINES_BEFORE_HEADER)
        if _NAMES.intersection(columns := _columns(cells))
    ]
    if not candidates:
        raise InputError("no header row has a column called First Name, Last Name or Name; export it in English")
    delimiter, line, columns = max(candidates, key=lambda candidate: len(_KNOWN.intersection(candidate[2])))
    if repeated := [column for column in sorted(_KNOWN) if columns.count(column) > 1]:
        raise InputError(f"line {line} has the column {repeated[0]!r} twice")
    return delimiter, line, columns


def _lines(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if strict and len(cells) > MAX_COLUMNS:
                raise InputError(f"line {line} has more than {MAX_COLUMNS:,} columns")
            yield line, [cell.strip() for cell in cells[:MAX_COLUMNS]]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"line {line} is not valid CSV ({error}); check its quotation marks") from None


def _columns(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]


def _contact(header: list[str], cells: list[str]) -> Contact:
    if any(cells[len(header) :]):
        raise InputError(f"it has {len(cells)} cells and the header has {len(header)}; quote cells that hold a comma")
    given = dict(zip(header, cells, strict=False))
    values = {
        field: next((given[column] for column in columns if given.get(column)), "").split(_SEVERAL)[0].strip()
        for field, columns in _COLUMNS.items()
    }
    first, middle, last, whole, company, gender, age = (
        values.pop(field) for field in ("first_name", "middle_name", "last_name", "name", "company", "gender", "age")
    )
    if not first and not last:
        first, last = _split_name(whole) if whole else (company, "")
    if not first and not last:
        raise InputError("it has no name")
    if values["email"] and not re.fullmatch(r"[^@\s]+@[^@\s]+", values["email"]):
        raise InputError(f"{values['email']!r} is no e-mail address")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", values["phone"], re.IGNORECASE):
        raise InputError(f"a spreadsheet has rounded the phone number to {values['phone']}; format the column as text")
    values["address"] = ", ".join(values["address"].splitlines())
    name = {"first_name": f"{first} {middle}".strip(), "last_name": last}
    fields = {
        # From what identifies the person, so that loading a file again adds nobody twice.
        "contact_id": digest([name, values["email"].lower(), values["phone"]])[:32],
        **name,
        **{field: value for field, value in values.items() if value},
        **({"gender": _GENDERS[gender.lower()]} if gender.lower() in _GENDERS else {}),
        **({"age": _age(age)} if age else {}),
    }
    return record_of(Contacts.contacts, fields)


def _split_name(name: str) -> tuple[str, str]:
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ") if " " in name else (name, "", "")
    return first.strip(), last.strip()


def _age(text: str) -> int:
    if not (whole := re.fullmatch(r"([0-9]{1,3})([.,]0+)?", text)):
        raise InputError(f"the age {text!r} is no whole number")
    return int(whole[1])
