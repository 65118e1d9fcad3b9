"""The built-in reader: a divided case file to facts, offline."""

from cases.reading.builtin.authorisation import read_authorisation
from cases.reading.builtin.context import Context
from cases.reading.builtin.evidence import read_evidence
from cases.reading.builtin.findings import gather
from cases.reading.builtin.identity import read_identity
from cases.reading.builtin.intake import read_intake
from cases.reading.builtin.notes import read_notes
from cases.reading.builtin.parties import read_parties
from cases.reading.builtin.settlement import read_settlement
from cases.reading.builtin.terms import read_terms
from cases.reading.document import Document
from ladder import kinds
from ladder.facts import Facts
from ladder.kinds import Part


def read(document: Document) -> Facts:
    context = Context(document)
    front = gather([*read_identity(context), *read_parties(context)])
    names = front.values(kinds.INTERMEDIARY_NAME)
    booking = gather(read_authorisation(context))
    authorisation = front.latest(kinds.AUTHORISATION_REFERENCE)
    settlement = gather(read_settlement(context, authorisation, booking.agreed(kinds.AUTHORISED)))
    case = Facts(front.stated + booking.stated, booking.doubts)
    readings = (
        front,
        booking,
        settlement,
        gather([*read_evidence(context, case), *read_intake(context)]),
        read_terms(document.part(Part.TERMS), names, settlement.agreed(kinds.REMITTED_ON)),
        read_notes(document.sentences, context.calendar.near, names),
    )
    return Facts(
        tuple(fact for reading in readings for fact in reading.stated),
        (*document.doubts, *(doubt for reading in readings for doubt in reading.doubts)),
    )
