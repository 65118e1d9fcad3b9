"""Whether a line that matched no one case might still be about a given case."""

import re

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from cases.access import visible_cases
from cases.models import Case
from cases.models.imports import Line
from cases.register.identity import matching
from ladder.booking.references import words_in
from ladder.names import name_words

# Fewer digits than this turn up in unrelated references.
FEWEST_DIGITS = 4

MOST_CANDIDATES = 10

SAME_REFERENCE = "same reference"
SIMILAR_REFERENCE = "similar reference"
SAME_GUEST = "same guest"
SAME_AMOUNT = "same amount"

Clue = tuple[str, object]


def digits_of(reference: str) -> str:
    """What survives another system's prefixes, punctuation and padding."""
    digits = re.sub(r"\D", "", reference).lstrip("0")
    return digits if len(digits) >= FEWEST_DIGITS else ""


def clues_in_line(line: Line) -> set[Clue]:
    clues = _clues(_references(line), line.guest_name) | {
        (SAME_AMOUNT, (line.minor, line.currency))
    }
    return clues | {(SAME_REFERENCE, line.case_number)} if line.case_number else clues


def clues_in_case(case: Case) -> set[Clue]:
    references = [
        case.reference,
        case.authorisation_reference,
        case.booking_reference,
        case.confirmation_reference,
    ]
    amounts = {
        (SAME_AMOUNT, (each, case.currency)) for each in (case.owed, case.authorised) if each
    }
    return _clues(references, case.guest_name) | amounts | {(SAME_REFERENCE, case.pk)}


def resemblances(line: Line, case: Case) -> list[str]:
    """What the two have in common, strongest first. An amount is no clue to another guest's."""
    shared = {name for name, _ in clues_in_line(line) & clues_in_case(case)}
    is_another = line.intermediary_id and case.intermediary_id not in (None, line.intermediary_id)
    if is_another and SAME_REFERENCE not in shared:
        return []
    if SAME_REFERENCE in shared:
        shared.discard(SIMILAR_REFERENCE)
    theirs, ours = set(name_words(line.guest_name)), set(name_words(case.guest_name))
    if shared == {SAME_AMOUNT} and theirs and ours and not theirs & ours:
        return []
    order = (SAME_REFERENCE, SIMILAR_REFERENCE, SAME_GUEST, SAME_AMOUNT)
    return [name for name in order if name in shared]


def eligible_cases(line: Line, user: User) -> QuerySet[Case]:
    scope = Q(property__in=line.file.property_ids) if line.file.property_ids else Q()
    return (
        visible_cases(user).filter(scope).select_related("property", "intermediary").order_by("-pk")
    )


def candidates(line: Line, user: User) -> list[tuple[Case, list[str]]]:
    """The cases that the line might be about, likeliest first, each with what they share."""
    references = _references(line)[:MOST_CANDIDATES]
    named = Q(pk=line.case_number)
    for name in ("reference", "authorisation_reference", "booking_reference"):
        named |= Q(**{f"{name}__in": references})
    searches = [named, *(matching(digits) for each in references if (digits := digits_of(each)))]
    if surname := max(re.findall(r"\w+", line.guest_name), key=len, default=""):
        searches.append(matching(surname))
    if line.minor:
        same_amount = Q(owed=line.minor) | Q(authorised=line.minor)
        searches.append(Q(same_amount, currency=line.currency, credited=None))
    cases = eligible_cases(line, user)
    found = dict.fromkeys(
        case for each in searches for case in cases.filter(each)[: 5 * MOST_CANDIDATES]
    )
    alike = [(case, shared) for case in found if (shared := resemblances(line, case))]
    return [
        each
        for place, each in enumerate(alike)
        if place < MOST_CANDIDATES or SAME_REFERENCE in each[1]
    ]


def _references(line: Line) -> list[str]:
    return [*line.references, *(word.upper() for word in words_in(line.text))]


def _clues(references: list[str], guest: str) -> set[Clue]:
    clues: set[Clue] = {(SAME_GUEST, frozenset(name_words(guest)))}
    for reference in references:
        clues |= {(SAME_REFERENCE, reference), (SIMILAR_REFERENCE, digits_of(reference))}
    return {clue for clue in clues if clue[1]}
