"""Match submissions to the class list: who each is from, their real id, and who is absent."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tot_lab.grading.roster import IDS, Person, index_of, loose, only
from tot_lab.grading.submissions import Submission

Index = dict[str, set[int]]


def enrol(submissions: list[Submission], people: list[Person]) -> tuple[list[Submission], str]:
    """A submission for each person and each stranger, and the roster's column of real ids."""
    index = index_of(people)
    enrolled = [Submission("", person=person) for person in people]
    strangers = []
    for submission in submissions:
        places = _find(submission, index)
        for place in places:
            _hand_over(submission, enrolled[place])
        if submission.team and len(places) < len(submission.participants):
            found = {enrolled[place].person["moodle"] for place in places}
            not_found = [each for each in submission.participants if each.number not in found]
            submission.participants = not_found
            strangers.append(submission)
        elif not places:
            strangers.append(submission)
    strangers = _match_by_typed_id(strangers, enrolled, index)
    part = id_part(enrolled)
    for each in enrolled:
        each.real_id = _real_id(each, part)
        each.student = each.person.get(part) or each.real_id
        if not each.student:
            each.student = f"Participant_{each.person['moodle']}"
    _give_each_team_one_id(enrolled)
    taken: set[str] = set()
    for number, each in enumerate([*enrolled, *strangers], start=1):
        if each.student in taken:
            each.student += f" ({number})"
        taken.add(each.student)
    return [*enrolled, *strangers], part


def id_part(enrolled: Sequence[Submission]) -> str:
    """Which part of a person is their real id: the one that most students typed.

    It is empty for an anonymous class.
    """
    parts = [part for part in IDS if any(each.person.get(part) for each in enrolled)]
    return max(parts, key=lambda part: sum(has_typed(each, part) for each in enrolled), default="")


def has_typed(submission: Submission, part: str) -> bool:
    real = submission.person.get(part, "")
    typed = submission.work.typed_id if submission.work else None
    return bool(real and typed and loose(typed) == loose(real))


def _hand_over(submission: Submission, owner: Submission) -> None:
    owner.attempts += submission.attempts
    owner.team = submission.team
    if submission.team:
        owner.participants = [
            each for each in submission.participants if each.number == owner.person["moodle"]
        ]
    else:
        owner.participants = submission.participants or owner.participants


def _find(submission: Submission, index: Index) -> list[int]:
    by_number = [only(index.get(f"moodle:{each.number}")) for each in submission.participants]
    if submission.team or any(place is not None for place in by_number):
        return [place for place in by_number if place is not None]
    place = _find_one(submission, index)
    return [] if place is None else [place]


def _find_one(submission: Submission, index: Index) -> int | None:
    attempt = submission.attempts[0]
    if attempt.canvas_id and _has_ids_of("canvas", index):
        return only(index.get(f"canvas:{attempt.canvas_id}"))
    if attempt.is_from_moodle and not submission.participants and _has_ids_of("moodle", index):
        return None  # the worksheet has no row for them, so a namesake there is somebody else
    for name in (attempt.student, attempt.canvas_id, *attempt.path[-2:-1]):
        place = only(index.get(loose(name)))
        if place is not None:
            return place
    if attempt.canvas_id or attempt.is_from_moodle:
        return None
    return only(_named_within(attempt.student, index))


def _has_ids_of(lms: str, index: Index) -> bool:
    return any(name.startswith(f"{lms}:") for name in index)


def _named_within(file_name: str, index: Index) -> set[int]:
    """The people named by up to three words in a row, as in "hw3_Ada_Lovelace" or "s1234 final"."""
    words = re.findall(r"[^\W_]+", file_name)
    places: set[int] = set()
    for start in range(len(words)):
        for length in (1, 2, 3):
            name = "".join(words[start : start + length])
            could_be_the_sets_number = name.isdigit() and len(name) < 4
            if not could_be_the_sets_number:
                places.update(index.get(loose(name), ()))
    return places


def _owner_of_typed_id(submission: Submission, index: Index) -> int | None:
    if not submission.work:
        return None
    return only(index.get(loose(submission.work.typed_id or "")))


def _match_by_typed_id(
    strangers: list[Submission], enrolled: list[Submission], index: Index
) -> list[Submission]:
    """Returns those who are still strangers."""
    claims = [_owner_of_typed_id(each, index) for each in strangers]
    left = []
    for stranger, claim in zip(strangers, claims):
        first = stranger.attempts[0]
        is_anonymous = not first.canvas_id and not first.is_from_moodle
        is_only_claim = claims.count(claim) == 1
        if is_anonymous and is_only_claim and claim is not None and not enrolled[claim].attempts:
            enrolled[claim].attempts = stranger.attempts
            enrolled[claim].flags.append(f"{first.file} was matched only by the id typed in it.")
        else:
            stranger.flags.append("Not on the roster, so graded for the typed id.")
            left.append(stranger)
    return left


def _real_id(submission: Submission, part: str) -> str:
    real = submission.person.get(part) or next(filter(None, map(submission.person.get, IDS)), "")
    if submission.work and real.isdigit() and loose(submission.work.typed_id or "") == loose(real):
        return submission.work.typed_id or ""  # with the zeros that a spreadsheet dropped
    return real


def _give_each_team_one_id(enrolled: list[Submission]) -> None:
    """That of the member who typed theirs, or else the first member's."""
    teams = defaultdict(list)
    for each in enrolled:
        if each.team and each.work:
            teams[each.team, each.work.typed_id or ""].append(each)
    for (_, typed), members in teams.items():
        real_ids = [member.real_id for member in members]
        chosen = next((real for real in real_ids if loose(real) == loose(typed)), real_ids[0])
        for member in members:
            member.real_id = chosen
