"""An agreement for tests, and cases that have no terms of their own."""

from dataclasses import replace

from cases.agreements.proposed import proposed
from cases.agreements.versions import propose
from cases.files.archives import Entry
from cases.models import AgreementVersion, Paper
from cases.models.agreement import Answer, Terms
from cases.tasks import work_off
from ladder.periods import Period
from ladder.values import CommissionTerm

NO_TERMS = {"window": None, "claim_window": None, "commission_clause": "See the agreement."}

COMMISSION = "Commission on a cancelled booking is rebated in full."
TO_PAY = "The Agent must pass a refund to the guest within 21 days of the Hotel's remittance."
TO_CLAIM = (
    "Any claim about a refund not passed on must be raised "
    "within 90 days of the Hotel's remittance."
)
DECOY = "The Hotel shall settle each commission invoice within 14 days of the invoice date."
UNRELATED = "The Hotel warrants that its photographs show the rooms as they are."
RATE = "The Agent earns commission of 12.5% on each completed stay."
POLISH = (
    "Agent otrzymuje prowizję w wysokości 12% ceny każdego pobytu.\n\n"
    "Agent przekazuje zwrot gościowi w ciągu 14 dni od otrzymania przelewu z hotelu."
)


def agreement_text(*clauses):
    clauses = clauses or (UNRELATED, DECOY, COMMISSION, TO_PAY, TO_CLAIM)
    numbered = (f"4.{number} {clause}" for number, clause in enumerate(clauses, 1))
    return "\n\n".join(["DISTRIBUTION AGREEMENT", *numbered]) + "\n"


def terms(days=21, claim_days=90, commission=CommissionTerm.REBATED, **scope):
    """A term of None is one that the agreement does not state."""
    values = (commission, days and Period(days), claim_days and Period(claim_days))
    return Terms(*(Answer(value, note=f"A letter that says {value}") for value in values), **scope)


def as_proposed(version):
    """What a supervisor confirms who changes nothing on the page."""
    opens_with = proposed(version, AgreementVersion.objects.all())
    answers = {kind.name: answer or Answer() for kind, answer in opens_with.answers.items()}
    return replace(opens_with.terms, **answers)


def draft(intermediary, actor, content=None, *, reference="DA-1", name="agreement.txt"):
    """A draft whose document, if it has one, has been read."""
    content = content.encode() if isinstance(content, str) else content
    entry = content and Entry(name, content)
    version = propose(intermediary=intermediary, reference=reference, entry=entry, actor=actor)
    work_off(Paper)
    return version
