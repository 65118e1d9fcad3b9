"""The built-in reader: a divided case file to facts, offline."""

from cases.reading.builtin.authorisation import read_authorisation
from cases.reading.builtin.context import Context
from cases.reading.builtin.evidence import read_evidence
from cases.reading.builtin.findings import gather
from cases.reading.builtin.intake import read_intake
from cases.reading.builtin.notes import read_notes
from cases.reading.builtin.particulars import read_particulars
from cases.reading.builtin.parties import read_parties
from cases.reading.builtin.references import KnownReferences
from cases.reading.builtin.settlement import read_settlement
from cases.reading.builtin.terms import read_terms
from ladder import kinds
from ladder.document import Document
from ladder.facts import Facts
from ladder.kinds import Part


def read(document: Document) -> Facts:
    context = Context(document)
    front = gather([*read_particulars(context), *read_parties(context)])
    known = KnownReferences.of(context, front.latest(kinds.BOOKING_REFERENCE))
    terms = read_terms(document.part(Part.TERMS), front.values(kinds.INTERMEDIARY_NAME))
    notes = read_notes(document.sentences, context.calendar.near)
    return gather(
        [
            *document.doubts,
            *front.stated,
            *read_authorisation(context),
            *read_settlement(context, front.latest(kinds.AUTHORISATION_REFERENCE)),
            *read_evidence(context, known),
            *read_intake(context),
            *terms.stated,
            *terms.doubts,
            *notes.stated,
            *notes.doubts,
        ]
    )
