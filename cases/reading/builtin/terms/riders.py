"""Sentences that bear on another's term, as "That period is doubled in August" does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cases.reading.builtin.terms.findings import LIKELY, POSSIBLE, Finding
from cases.reading.builtin.terms.passages import Passage, period_shares
from cases.reading.classifier import classifier
from cases.values.mentions.periods import periods_in, skips_days_off, speaks_of_time
from ladder.periods import Period, Unit


def with_riders(findings: Sequence[Finding], passages: Sequence[Passage]) -> Iterator[Finding]:
    """A rider bears on its own passage, the one before it, and any clause that it cites."""
    riders = [(passage, text) for passage in passages for text in _riders(passage)]
    near = {at: text for rider, text in riders for at in (rider.position, rider.position - 1)}
    cited = {number: text for rider, text in riders for number in rider.clause_numbers}
    on_days = [each.text for each in passages if _redefines_days(each.text)][:1]
    for finding in findings:
        numbers = sorted(finding.passage.clause_numbers)
        found = filter(None, [near.get(finding.passage.position), *map(cited.get, numbers)])
        remarks = [
            text for text in found if finding.kind.holds is Period or not speaks_of_time(text)
        ]
        if isinstance(finding.value, Period) and finding.value.unit is Unit.DAYS:
            remarks += on_days
        yield replace(finding, unaccounted=remarks[0]) if remarks else finding


def _riders(passage: Passage) -> Iterator[str]:
    """A draft that would change a term changes nothing."""
    for text in [share.text for share in period_shares(passage.text)] or [passage.text]:
        is_qualified = classifier("windows").classify(text)["qualified"] >= LIKELY
        if is_qualified and classifier("standing").classify(text)["void"] < 1 - POSSIBLE:
            yield text


def _redefines_days(text: str) -> bool:
    return skips_days_off(text) and not periods_in(text)
