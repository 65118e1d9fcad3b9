"""Pooling what a case's sources say, and what people have said about them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ladder.facts import Basis, Doubt, Fact, Facts

Said = Fact[Any] | Doubt


@dataclass(frozen=True)
class Statement:
    """The facts from one source: a reading, a register row, an agreement."""

    source: int | None
    facts: Facts


@dataclass(frozen=True)
class Correction:
    """A person's word on the facts that they saw.

    It names what it overrules instead of outranking whole sources, so it outlives a second
    reading or a revision of the file. A new witness is never overruled, whatever it says.
    """

    source: int | None
    adds: Facts = field(default_factory=Facts)
    overrules: Facts = field(default_factory=Facts)
    confirms: Facts = field(default_factory=Facts)


def pool(statements: Iterable[Statement], corrections: Iterable[Correction] = ()) -> Facts:
    """Put the statements together, then apply the corrections, oldest first."""
    pooled, standing = Facts(), set()
    for statement in statements:
        pooled = _extend(pooled, statement.facts, statement.source)
        standing.add(statement.source)
    for correction in corrections:
        pooled = _extend(_apply(correction, pooled, standing), correction.adds, correction.source)
        standing.add(correction.source)
    return pooled


def _extend(pooled: Facts, more: Facts, source: int | None) -> Facts:
    return Facts(
        pooled.stated + tuple(fact.from_source(source) for fact in more.stated),
        pooled.doubts + tuple(replace(doubt, source=source) for doubt in more.doubts),
    )


def _apply(correction: Correction, facts: Facts, standing: Collection[int | None]) -> Facts:
    confirmed = {fact.statement for fact in correction.confirms.stated}

    def stands(said: Said, overruled: Sequence[Said]) -> bool:
        return not any(_repeats(said, seen, standing) for seen in overruled)

    return Facts(
        tuple(
            replace(fact, certainty=1.0, basis=Basis.PERSON)
            if fact.statement in confirmed
            else fact
            for fact in facts.stated
            if stands(fact, correction.overrules.stated)
        ),
        tuple(doubt for doubt in facts.doubts if stands(doubt, correction.overrules.doubts)),
    )


def _repeats(said: Said, seen: Said, standing: Collection[int | None]) -> bool:
    """Whether this is what the person saw: from that source, in those words, or in its place."""
    if said.statement != seen.statement:
        return False
    if said.source == seen.source:
        return True
    if said.quote and seen.quote:
        return said.quote.text.split() == seen.quote.text.split()
    return not (said.quote or seen.quote or seen.source in standing)
