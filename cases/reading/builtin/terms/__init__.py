"""An agreement's terms: commission on a cancellation, the two windows, and which agreement.

What words mean is learnt from the sentences under `fixtures/classifier/tasks`. Only logic is here.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any

from cases.reading.builtin.terms.amendments import in_force
from cases.reading.builtin.terms.commission import find_commission, find_rates
from cases.reading.builtin.terms.findings import Finding, as_facts
from cases.reading.builtin.terms.identity import find_booking_model, find_reference
from cases.reading.builtin.terms.passages import Passage, divide_into_passages
from cases.reading.builtin.terms.riders import with_riders
from cases.reading.builtin.terms.windows import find_windows
from cases.reading.document import Sentence
from ladder.facts import Fact, Facts


def read_terms(
    sentences: Sequence[Sentence], parties: Sequence[str] = (), near: date | None = None
) -> Facts:
    """`parties` are the intermediary's names, and `near` is the date of the remittance."""
    passages = list(divide_into_passages(sentences, parties))
    findings = [*find_windows(passages), *find_commission(passages)]
    terms = _settled(findings, passages, near)
    identity: list[Fact[Any]] = [*find_reference(passages), *find_booking_model(passages)]
    return Facts((*identity, *terms.stated), terms.doubts)


def read_whole_terms(sentences: Sequence[Sentence]) -> Facts:
    """A whole agreement also gives the commission rate, which a case's extract does not."""
    passages = list(divide_into_passages(sentences, ()))
    findings = [*find_windows(passages), *find_commission(passages), *find_rates(passages)]
    return _settled(findings, passages, None)


def _settled(findings: list[Finding], passages: list[Passage], near: date | None) -> Facts:
    return as_facts(in_force(list(with_riders(findings, passages)), passages, near))
