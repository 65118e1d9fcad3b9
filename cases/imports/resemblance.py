"""Whether a line that matched no one case might still be about a given case."""

import re

from cases.imports.models import Line
from cases.models import Case
from ladder.names import fold

# Fewer digits than this turn up in unrelated references.
FEWEST_DIGITS = 4

SAME_REFERENCE = "same reference"
SIMILAR_REFERENCE = "similar reference"
SAME_GUEST = "same guest"
SAME_AMOUNT = "same amount"

Clue = tuple[str, object]


def digits_of(reference: str) -> str:
    """What survives another system's prefixes, punctuation and padding."""
    digits = re.sub(r"\D", "", reference).lstrip("0")
    return digits if len(digits) >= FEWEST_DIGITS else ""


def name_words(name: str) -> frozenset[str]:
    """In any order, so that "Dvorak, Anna" is "Anna Dvořák"."""
    return frozenset(re.findall(r"\w{2,}", fold(name)))


def clues_in_line(line: Line) -> set[Clue]:
    clues = _clues(line.references, line.guest_name) | {(SAME_AMOUNT, (line.minor, line.currency))}
    return clues | {(SAME_REFERENCE, line.case_number)} if line.case_number else clues


def clues_in_case(case: Case) -> set[Clue]:
    references = [case.reference, case.authorisation_reference, case.booking_reference]
    amounts = {
        (SAME_AMOUNT, (each, case.currency)) for each in (case.owed, case.authorised) if each
    }
    return _clues(references, case.guest_name) | amounts | {(SAME_REFERENCE, case.pk)}


def resemblances(line: Line, case: Case) -> list[str]:
    """What the two have in common, strongest first. An amount is no clue to another guest's."""
    if line.intermediary_id and case.intermediary_id not in (None, line.intermediary_id):
        return []
    shared = {name for name, _ in clues_in_line(line) & clues_in_case(case)}
    if SAME_REFERENCE in shared:
        shared.discard(SIMILAR_REFERENCE)
    theirs, ours = name_words(line.guest_name), name_words(case.guest_name)
    if shared == {SAME_AMOUNT} and theirs and ours and not theirs & ours:
        return []
    order = (SAME_REFERENCE, SIMILAR_REFERENCE, SAME_GUEST, SAME_AMOUNT)
    return [name for name in order if name in shared]


def _clues(references: list[str], guest: str) -> set[Clue]:
    clues: set[Clue] = {(SAME_GUEST, name_words(guest))}
    for reference in references:
        clues |= {(SAME_REFERENCE, reference), (SIMILAR_REFERENCE, digits_of(reference))}
    return {clue for clue in clues if clue[1]}
