"""From a file's bytes to the built-in reading of the case in it."""

from cases.intake.documents import read_document
from cases.intake.errors import Unreadable
from cases.reading.pipeline import read_text
from ladder import kinds
from ladder.facts import Facts

_SIGNS_OF_A_CASE = (
    kinds.CASE_REFERENCE,
    kinds.AUTHORISATION_REFERENCE,
    kinds.AUTHORISED,
    kinds.REMITTED,
    kinds.GUEST_PAID,
)


def read_case_file(name: str, content: bytes) -> tuple[str, Facts]:
    text = read_document(name, content).text
    facts = read_text(text)
    if not any(facts.of(kind) for kind in _SIGNS_OF_A_CASE):
        raise Unreadable(
            "This does not look like a refund case: "
            "no case reference, authorisation or refund amount could be found in it."
        )
    return text, facts
