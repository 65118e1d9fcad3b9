"""What proved a term cannot prove another value of it. Letters quote these sources."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cases.errors import Refused
from cases.models.agreement import Answer, Terms
from cases.values.mentions.percentages import percentages_in
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.kinds import Kind
from ladder.periods import Period
from ladder.values import CommissionRate

_NAMES: dict[Kind[Any], str] = {
    kinds.COMMISSION_TERM: "commission",
    kinds.COMMISSION_RATE: "commission rate",
    kinds.PASS_THROUGH_WINDOW: "time to pay the guest",
    kinds.CLAIM_WINDOW: "time to claim",
}


def with_own_sources(terms: Terms, standing: Sequence[Terms]) -> Terms:
    """Drop each source that speaks for another value, and refuse a term that is left with none."""
    answers: dict[str, Any] = {
        kind.name: _checked(
            name, getattr(terms, kind.name), [getattr(each, kind.name) for each in standing]
        )
        for kind, name in _NAMES.items()
    }
    return replace(terms, **answers)


def _checked(name: str, answer: Answer, earlier: Sequence[Answer]) -> Answer:
    if answer in earlier:
        return answer
    others = [each for each in earlier if each.value not in (None, answer.value)]
    if not _paper_proves(answer, others):
        answer = replace(answer, paper=None, quote=None)
    if any(answer.note == each.note for each in others):
        answer = replace(answer, note="")
    if answer.paper or answer.note or not (answer.value or others):
        return answer
    if others:
        change = f"from {others[-1].value} to {answer.value or 'none'}"
        raise Refused(f"The {name} changes {change}, so it needs a new source.")
    raise Refused(f"The {name} needs a source that says {answer.value}.")


def _paper_proves(answer: Answer, others: Sequence[Answer]) -> bool:
    if answer.quote is None:
        return all(answer.paper != each.paper for each in others)
    if isinstance(answer.value, Period) and (named := periods_in(answer.quote.text)):
        return answer.value in named
    if isinstance(answer.value, CommissionRate):
        return answer.value.per_cent in percentages_in(answer.quote.text)
    return all(answer.quote != each.quote for each in others)
