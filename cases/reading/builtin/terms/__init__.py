"""The agreement's terms: commission on a cancellation, the two windows, and which agreement."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from cases.reading.builtin.terms.amendments import in_force
from cases.reading.builtin.terms.commission import find_commission
from cases.reading.builtin.terms.findings import as_facts
from cases.reading.builtin.terms.identity import find_booking_model, find_reference
from cases.reading.builtin.terms.passages import divide_into_passages
from cases.reading.builtin.terms.windows import find_windows
from cases.reading.document import Sentence
from ladder.facts import Fact, Facts


def read_terms(
    sentences: Sequence[Sentence], parties: Sequence[str] = (), near: date | None = None
) -> Facts:
    """`parties` are the intermediary's names, and `near` is the date of the remittance."""
    passages = list(divide_into_passages(sentences, parties))
    findings = [*find_windows(passages), *find_commission(passages)]
    terms = as_facts(in_force(findings, passages, near))
    identity: list[Fact[Any]] = [*find_reference(sentences), *find_booking_model(passages)]
    return Facts((*identity, *terms.stated), terms.doubts)
