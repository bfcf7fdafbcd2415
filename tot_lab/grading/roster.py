"""The class list, from a roster or from an LMS's export."""

import re
from collections import defaultdict
from pathlib import Path

from tot_lab.course.sheet import plain_id
from tot_lab.errors import BadInput
from tot_lab.grading.moodle_worksheet import Worksheet, worksheet_in
from tot_lab.grading.tables import Table, key, read_csv

Person = dict[str, str]
# The headings that each part of a person may have.
# The parts that can be the real id come first, with the most likely on top.
_HEADINGS = {
    "student id": [
        "student id",
        "student number",
        "student no",
        "sid",
        "id number",
        "matriculation number",
    ],
    "SIS User ID": ["SIS User ID"],
    "id": ["id", "user id", "identifier"],
    "login": ["SIS Login ID", "login", "login id", "username", "netid"],
    "email": ["email", "email address", "mail"],
    "name": ["full name", "student name", "student", "name"],
    "first": ["first name", "given name", "first"],
    "last": ["last name", "surname", "family name", "last"],
    "section": ["section"],
}
IDS = ("student id", "SIS User ID", "id", "login", "email", "mailbox", "canvas", "name")


def read_roster(path: Path, encoding: str = "") -> list[Person]:
    worksheet = worksheet_in(path, encoding)
    wanted = 'a column such as "student id", "id", "login", "email" or "name"'
    if worksheet:
        people = people_in(worksheet)
    else:
        people = _people(read_csv(path, _is_header, wanted, encoding))
    people = {line: person for line, person in people.items() if _is_student(person)}
    if not people:
        raise BadInput(f"{path} lists no student.")
    for first_part in ("canvas", "moodle", *IDS):
        if any(person.get(first_part) for person in people.values()):
            break
    seen: dict[str, Person] = {}
    for line, person in people.items():
        first = seen.setdefault(plain_id(person.get(first_part) or f"line {line}"), person)
        if first.get("name") != person.get("name"):
            raise BadInput(
                f"{path}, line {line}: {person[first_part]!r} is another student's too. "
                "Fix one of them."
            )
    return list(seen.values())


def _is_header(row: list[str], _row_below: list[str]) -> bool:
    """Whether it has the heading of something that can be the real id."""
    id_headings = []
    for part in IDS:
        id_headings += _HEADINGS.get(part, [])
    return bool(set(map(key, row)) & set(map(key, id_headings)))


def people_in(worksheet: Worksheet) -> dict[int, Person]:
    """By line. The headings may be in any language."""
    people = _people(worksheet.table)
    for participant in worksheet.participants():
        identity = worksheet.identity_cells(participant)
        email = next((cell for cell in identity if re.fullmatch(r"\S+@\S+", cell)), "")
        person = people[participant.line]
        person |= {"id": "", "moodle": participant.number, "name": participant.name}
        person |= {"email": email, "mailbox": email.partition("@")[0]}
        if "student id" not in person and identity and re.fullmatch(r"[\w-]*\d[\w-]*", identity[0]):
            person["student id"] = identity[0]
    return {line: person for line, person in people.items() if "moodle" in person}


def add_moodle_numbers(people: list[Person], worksheet: Worksheet) -> None:
    """To a roster from elsewhere, so that namesakes and the members of a team are told apart."""
    index = index_of(people)
    for row in people_in(worksheet).values():
        for part in ("email", "student id", "mailbox", "name"):
            place = only(index.get(loose(row.get(part, ""))))
            if place is not None:
                people[place].setdefault("moodle", row["moodle"])
                break


def _people(table: Table) -> dict[int, Person]:
    places = {}
    for part, headings in _HEADINGS.items():
        place = table.column(*headings)
        if place is not None:
            places[part] = place
    if "id" in places and "section" in places and key(table.header[0]) == "student":
        places["canvas"] = places.pop("id")
    return {line: _person(row, places) for line, row in table.rows.items()}


def _person(row: list[str], places: dict[str, int]) -> Person:
    person = {part: row[place] for part, place in places.items()}
    if "last" in person:
        person["name"] = f"{person.get('first', person.get('name', ''))} {person['last']}".strip()
    return person | {"mailbox": person.get("email", "").partition("@")[0]}


def _is_student(person: Person) -> bool:
    is_named = any(key(person.get(part, "")) for part in (*IDS, "moodle"))
    return is_named and key(person.get("name", "")) not in ("pointspossible", "studenttest")


def index_of(people: list[Person]) -> dict[str, set[int]]:
    """For each name that a file might have, the places of the people who go by it."""
    index: dict[str, set[int]] = defaultdict(set)
    for place, person in enumerate(people):
        for name in _names(person):
            index[name].add(place)
    return dict(index)


def _names(person: Person) -> set[str]:
    words = person.get("name", "").replace(",", " ").split()
    turned = {key("".join(words[start:] + words[:start])) for start in range(len(words))}
    lms = {f"{kind}:{person[kind]}" for kind in ("canvas", "moodle") if person.get(kind)}
    return ({loose(person.get(part, "")) for part in IDS} | turned | lms) - {""}


def loose(name: str) -> str:
    """A spreadsheet drops leading zeros."""
    return key(name).lstrip("0")


def only(places: set[int] | None) -> int | None:
    return min(places) if places and len(places) == 1 else None
