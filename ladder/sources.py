"""Pooling what a case's sources say, and what people have said about them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ladder.facts import Basis, Facts


@dataclass(frozen=True)
class Statement:
    """The facts from one source: a reading, a register row, an agreement."""

    source: int | None
    facts: Facts


@dataclass(frozen=True)
class Correction:
    """A person's word on the facts that they saw.

    It names what it overrules instead of outranking whole sources. So a later source that
    repeats an overruled value changes nothing, and one that states a new value is a conflict.
    """

    source: int | None
    adds: Facts = field(default_factory=Facts)
    overrules: Facts = field(default_factory=Facts)
    confirms: Facts = field(default_factory=Facts)


def pool(statements: Iterable[Statement], corrections: Iterable[Correction] = ()) -> Facts:
    """Put the statements together, then apply the corrections, oldest first."""
    pooled = Facts()
    for statement in statements:
        pooled = _extend(pooled, statement.facts, statement.source)
    for correction in corrections:
        pooled = _extend(_apply(correction, pooled), correction.adds, correction.source)
    return pooled


def _extend(pooled: Facts, more: Facts, source: int | None) -> Facts:
    return Facts(
        pooled.stated + tuple(fact.from_source(source) for fact in more.stated),
        pooled.doubts + tuple(replace(doubt, source=source) for doubt in more.doubts),
    )


def _apply(correction: Correction, facts: Facts) -> Facts:
    overruled = {fact.statement for fact in correction.overrules.stated}
    confirmed = {fact.statement for fact in correction.confirms.stated}
    settled = {doubt.statement for doubt in correction.overrules.doubts}
    return Facts(
        tuple(
            replace(fact, certainty=1.0, basis=Basis.PERSON)
            if fact.statement in confirmed
            else fact
            for fact in facts.stated
            if fact.statement not in overruled
        ),
        tuple(doubt for doubt in facts.doubts if doubt.statement not in settled),
    )
