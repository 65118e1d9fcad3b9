"""Where a settlement record leaves the money, and how likely each outcome is."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum, auto

from cases.reading.classifier import Verdict
from cases.reading.layout.meaning import Says


class Outcome(StrEnum):
    UNKNOWN = auto()
    SENT = auto()
    STAYED = auto()
    SENT_TWICE = auto()


_UNKNOWN, _SENT, _STAYED, _TWICE = Outcome
# What each sentence makes of the outcome so far. Where there are two, the record could mean either.
_AFTER: dict[str, dict[Outcome, tuple[Outcome, ...]]] = {
    Says.SENT: {_UNKNOWN: (_SENT,), _STAYED: (_SENT, _STAYED)},
    Says.UNSENT: {_UNKNOWN: (_STAYED,), _SENT: (_SENT, _STAYED)},
    Says.RETURNED: {_UNKNOWN: (_STAYED,), _SENT: (_STAYED,), _TWICE: (_SENT, _TWICE)},
    Says.RESENT: {_UNKNOWN: (_SENT,), _STAYED: (_SENT,), _SENT: (_SENT, _TWICE)},
    Says.DUPLICATE: {_UNKNOWN: (_TWICE,), _SENT: (_TWICE,), _STAYED: (_SENT, _TWICE)},
    Says.DUPLICATED_LATER: {_UNKNOWN: (_SENT,), _STAYED: (_SENT,), _TWICE: (_SENT, _TWICE)},
}
# An amount field may be filled in before the money goes, so it only lengthens the odds.
_ODDS_FROM_A_WITNESS = 5


def outcome_of(sentences: Iterable[Verdict], seems_sent: bool | None) -> Verdict:
    """Every reading of every sentence is followed, in the record's order, which is that of time.

    `seems_sent` is what an amount remitted, or a count of days since, says beside them.
    """
    chances: dict[Outcome, float] = {_UNKNOWN: 1.0}
    for verdict in sentences:
        so_far, chances = chances, defaultdict(float)
        for says, chance in verdict.probabilities.items():
            for before, earlier in so_far.items():
                outcomes = _AFTER.get(says, {}).get(before, (before,))
                for after in outcomes:
                    chances[after] += earlier * chance / len(outcomes)
    borne_out = {True: (_SENT, _TWICE), False: (_STAYED,), None: ()}[seems_sent]
    return Verdict.of(
        {
            each: chances.get(each, 0) * (_ODDS_FROM_A_WITNESS if each in borne_out else 1)
            for each in Outcome
        }
    )


def with_witness(chance: float) -> float:
    """The chance of something that the record's figures bear out as well."""
    odds = chance * _ODDS_FROM_A_WITNESS
    return odds / (odds + 1 - chance)
