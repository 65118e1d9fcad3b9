"""What each passage may say, and how those findings become the agreement's facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cases.reading.builtin.findings import gather
from cases.reading.builtin.terms.accounting import unaccounted_part
from cases.reading.builtin.terms.passages import Passage
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.reasons import Cause

EVEN, LIKELY = 0.5, 0.7
# Less than this is not worth a person's time.
POSSIBLE = 0.1
# An agreement seldom states a term in two ways, so a rival reading's odds are multiplied by this.
_ODDS_OF_A_RIVAL = 0.2


@dataclass(frozen=True, slots=True)
class Finding:
    """The `chance` that a passage gives this value or, with none, one that cannot be read.

    All of its own `words` have to be accounted for. `unaccounted` are others that bear on it.
    """

    kind: Kind[Any]
    value: Any
    passage: Passage
    chance: float
    words: str = ""
    unaccounted: str = ""


def as_facts(findings: Sequence[Finding]) -> Facts:
    return gather(
        each
        for kind in dict.fromkeys(finding.kind for finding in findings)
        for each in _weigh([finding for finding in findings if finding.kind is kind])
    )


def _weigh(findings: list[Finding]) -> Iterator[Fact[Any] | Doubt]:
    """A likely rival is a conflict. An unlikely one takes its chance from the best reading."""
    best = max(findings, key=lambda each: (bool(each.value) and each.chance >= EVEN, each.chance))
    if best.chance < EVEN or not best.value:
        likeliest = sorted(findings, key=lambda each: -each.chance)
        yield from (_doubt(Cause.UNREAD, each) for each in likeliest if each.chance >= POSSIBLE)
        return
    weighed = [each if each.value == best.value else _as_a_rival(each) for each in findings]
    unlikely = (each.chance for each in weighed if each.chance < EVEN and each.value != best.value)
    ceiling = 1 - max(unlikely, default=0)
    for each in (each for each in weighed if each.chance >= EVEN):
        if each.value:
            certainty = round(min(each.chance, ceiling), 2)
            yield Fact(each.kind, each.value, each.passage.sentence.quote, certainty)
        if words := each.unaccounted or (each.value and unaccounted_part(each.words)):
            yield _doubt(Cause.UNACCOUNTED, each, words)
        elif not each.value:
            yield _doubt(Cause.UNREAD, each)


def _as_a_rival(finding: Finding) -> Finding:
    odds = _ODDS_OF_A_RIVAL * finding.chance
    return replace(finding, chance=odds / (odds + 1 - finding.chance))


def _doubt(cause: Cause, finding: Finding, words: str = "") -> Doubt:
    return Doubt(cause, finding.kind, finding.passage.sentence.quote, detail=words.strip(" ,."))
