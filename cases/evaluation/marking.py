"""Mark one answer against its key. Nothing is graded by a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from enum import StrEnum

from cases.evaluation.arms import Attempt

# A quote must cover this much of a keyed sentence, and this much of it must be that sentence.
LEAST_COVERAGE = 0.6
LEAST_PRECISION = 0.3


class Mark(StrEnum):
    RIGHT = "right"
    SENT_TO_A_PERSON = "sent_to_a_person"
    WRONG_UNFLAGGED = "wrong_unflagged"


class Harm(StrEnum):
    """The first two ask a partner for money that is not due; the others leave money unclaimed."""

    WRONGFUL = "wrongful_demands"
    EXCESSIVE = "excessive_demands"
    MISSED = "claims_missed"
    UNDERSTATED = "claims_understated"


@dataclass(frozen=True)
class Loss:
    harm: Harm
    amount: Decimal
    currency: str


@dataclass(frozen=True)
class QuoteScore:
    in_file: bool
    coverage: float
    precision: float

    @property
    def passes(self) -> bool:
        return (
            self.in_file and self.coverage >= LEAST_COVERAGE and self.precision >= LEAST_PRECISION
        )


def mark(attempt: Attempt, field: str) -> Mark | None:
    """None where the key or the arm gives no such field."""
    if not (attempt.case.key.gives(field) and attempt.row.gives(field)):
        return None
    if _is_right(attempt, field):
        return Mark.RIGHT
    return Mark.SENT_TO_A_PERSON if attempt.requires_human else Mark.WRONG_UNFLAGGED


def _is_right(attempt: Attempt, field: str) -> bool:
    given, keyed = getattr(attempt.row, field), getattr(attempt.case.key, field)
    if field in QUOTED_FIELDS and given and keyed:
        return score_quote(attempt, field).passes
    return bool(given == keyed)


QUOTED_FIELDS = ("evidence_quotes", "guest_date_promise")


def score_quote(attempt: Attempt, field: str) -> QuoteScore:
    """Against the keyed sentence that suits it best. Both sides must have a quote."""
    quote = _sentences(getattr(attempt.row, field))[0]
    in_file = quote in _folded(attempt.case.text)
    scores = []
    for keyed in _sentences(getattr(attempt.case.key, field)):
        shared = SequenceMatcher(None, quote, keyed, autojunk=False).find_longest_match().size
        scores.append(QuoteScore(in_file, shared / max(len(keyed), 1), shared / len(quote)))
    return max(scores, key=lambda score: (score.passes, score.coverage))


def _sentences(value: str | list[str]) -> list[str]:
    return [_folded(each) for each in ([value] if isinstance(value, str) else value)]


def _folded(text: str) -> str:
    return " ".join(text.split())


def losses(attempt: Attempt) -> Iterator[Loss]:
    key, row = attempt.case.key, attempt.row
    if not key.gives("state"):
        return
    currency = key.currency or row.currency or "unknown"
    if row.state.is_recoverable and not key.state.is_recoverable:
        yield Loss(Harm.WRONGFUL, attempt.screen_shortfall or row.shortfall, currency)
    elif key.state.is_recoverable and not row.state.is_recoverable:
        due = key.shortfall if key.gives("shortfall") else attempt.screen_shortfall
        yield Loss(Harm.MISSED, due, currency)
    elif key.state.is_recoverable:
        field = "claimable" if key.gives("claimable") else "shortfall"
        asked, due = getattr(row, field) or Decimal(0), getattr(key, field) or Decimal(0)
        if key.gives(field) and asked != due:
            harm = Harm.EXCESSIVE if asked > due else Harm.UNDERSTATED
            yield Loss(harm, abs(asked - due), currency)
