"""Sum one arm's marks. The result is in JSON's types, and scripts rely on its names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean
from typing import Any

from cases.evaluation.arms import Attempt
from cases.evaluation.keys import FIELDS
from cases.evaluation.marking import QUOTED_FIELDS, Harm, Mark, losses, mark, score_quote
from ladder.facts import Json
from ladder.states import State
from ladder.values import Flag

BANDS = {"0.95 and over": 0.95, "0.90 to 0.94": 0.9, "0.70 to 0.89": 0.7, "under 0.70": 0.0}
URGENT = frozenset(flag for flag in Flag if flag.is_urgent)


def score_arm(attempts: Sequence[Attempt]) -> Json:
    tiers = defaultdict(list)
    for attempt in attempts:
        if attempt.case.key.tier:
            tiers[attempt.case.key.tier].append(attempt)
    return {
        **_marks(attempts),
        "tiers": {tier: _marks(members) for tier, members in tiers.items()},
        "confusion": _confusion(attempts),
        "quotes": {field: _quotes(attempts, field) for field in QUOTED_FIELDS},
        "confidence": _confidence(attempts),
        "money": {harm.value: _money(attempts, harm) for harm in Harm},
        "urgent_flags": _urgent_flags(attempts),
        "seconds": round(sum(attempt.seconds for attempt in attempts), 4),
        "mistakes": [mistake for attempt in attempts for mistake in _mistakes(attempt)],
    }


def _marks(attempts: Sequence[Attempt]) -> Json:
    fields = {}
    for field in FIELDS:
        marks = Counter(filter(None, (mark(attempt, field) for attempt in attempts)))
        if marks:
            fields[field] = {"scored": marks.total(), **{each.value: marks[each] for each in Mark}}
    return {
        "cases": len(attempts),
        "requires_human": sum(attempt.requires_human for attempt in attempts),
        "fields": fields,
    }


def _keyed(attempts: Sequence[Attempt], field: str) -> list[Attempt]:
    return [each for each in attempts if each.case.key.gives(field) and each.row.gives(field)]


def _confusion(attempts: Sequence[Attempt]) -> Json:
    """The key's state, then the state given, then the count."""
    table: dict[State, Counter[str]] = defaultdict(Counter)
    for attempt in _keyed(attempts, "state"):
        table[attempt.case.key.state][attempt.row.state.value] += 1
    return {state.value: dict(table[state]) for state in State if state in table}


def _quotes(attempts: Sequence[Attempt], field: str) -> Json:
    keyed = _keyed(attempts, field)
    wanted = [each for each in keyed if getattr(each.case.key, field)]
    scores = [score_quote(each, field) for each in wanted if getattr(each.row, field)]
    return {
        "keyed": len(wanted),
        "given": len(scores),
        "in_file": sum(score.in_file for score in scores),
        "right": sum(score.passes for score in scores),
        "not_keyed": sum(bool(getattr(each.row, field)) for each in keyed) - len(scores),
        "coverage": round(fmean(score.coverage for score in scores), 3) if scores else None,
        "precision": round(fmean(score.precision for score in scores), 3) if scores else None,
    }


def _confidence(attempts: Sequence[Attempt]) -> Json:
    bands = {name: {"cases": 0, "right": 0} for name in BANDS}
    for attempt in _keyed(attempts, "state"):
        if attempt.confidence is not None:
            band = next(name for name, least in BANDS.items() if attempt.confidence >= least)
            bands[band]["cases"] += 1
            bands[band]["right"] += mark(attempt, "state") is Mark.RIGHT
    return bands


def _money(attempts: Sequence[Attempt], harm: Harm) -> Json:
    """Currencies are never added together, and no figure is set against another."""
    found = [(each, loss) for each in attempts for loss in losses(each) if loss.harm is harm]
    currencies: dict[str, Json] = {}
    for currency in sorted({loss.currency for _, loss in found}):
        same = [(each, loss.amount) for each, loss in found if loss.currency == currency]
        unflagged = [amount for each, amount in same if not each.requires_human]
        currencies[currency] = {
            "cases": len(same),
            "amount": str(sum((amount for _, amount in same), Decimal(0))),
            "unflagged": len(unflagged),
            "unflagged_amount": str(sum(unflagged, Decimal(0))),
        }
    return {
        "cases": len(found),
        "unflagged": sum(not attempt.requires_human for attempt, _ in found),
        "currencies": currencies,
    }


def _urgent_flags(attempts: Sequence[Attempt]) -> Json:
    """Recall counts flags. A false alarm is a case given an urgent flag that its key lacks."""
    pairs = [
        (each.case.key.flags & URGENT, each.row.flags & URGENT)
        for each in _keyed(attempts, "flags")
    ]
    return {
        "cases": len(pairs),
        "keyed": sum(len(keyed) for keyed, _ in pairs),
        "found": sum(len(keyed & given) for keyed, given in pairs),
        "false_alarms": sum(bool(given - keyed) for keyed, given in pairs),
    }


def _mistakes(attempt: Attempt) -> list[Json]:
    wrong = {field for field in FIELDS if mark(attempt, field) not in {None, Mark.RIGHT}}
    keyed, given = (
        row.model_dump(mode="json", include=wrong) for row in (attempt.case.key, attempt.row)
    )
    return [
        {
            "file": attempt.case.key.file,
            "field": field,
            "key": _in_order(keyed[field]),
            "given": _in_order(given[field]),
            "requires_human": attempt.requires_human,
            "reasons": list(attempt.reasons),
        }
        for field in FIELDS
        if field in wrong
    ]


def _in_order(value: Any) -> Any:
    return sorted(value) if isinstance(value, list) else value
