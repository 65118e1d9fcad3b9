"""What the record readers yield, and how sure they may be of it."""

from collections.abc import Iterable, Iterator
from typing import Any

from cases.reading.builtin.context import Context
from cases.reading.builtin.line import Line
from cases.values.mentions.amounts import AmountMention, bare_figure
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.reasons import Cause

Finding = Fact[Any] | Doubt
Findings = Iterator[Finding]

SURE = 0.99
# Plainly stated, though under no label.
FROM_PROSE = 0.95
# Enough to route a case, but a person checks it before money is claimed.
LIKELY = 0.85
# A person checks it whatever the state.
UNSURE = 0.6


def certainty_from(chance: float, *, corroborated: bool) -> float:
    """Between two readings, the classifier alone is sure enough to claim only at four to one."""
    alone = (1 + chance) / 2
    return round(min(SURE, 1 - (1 - alone) / 5 if corroborated else alone), 2)


def unread(kind: Kind[Any], line: Line) -> Doubt:
    return Doubt(Cause.UNREAD, kind, line.quote)


def unsure(kind: Kind[Any], line: Line) -> Doubt:
    return Doubt(Cause.LOW_CONFIDENCE, kind, line.quote)


def amount_found(
    kind: Kind[Money], mention: AmountMention, line: Line, context: Context, certainty: float
) -> Finding:
    money = context.money(mention)
    if money is None or money.minor < 0:
        return unread(kind, line)
    return Fact(kind, money, line.quote, min(certainty, context.certainty_of(mention)))


def amounts_in_field(kind: Kind[Money], line: Line, context: Context) -> Findings:
    """A field gives its first amount. One that holds others as well is worth a second look."""
    mentions = line.meaning.amounts
    if mentions:
        alone = len({context.money(mention) for mention in mentions}) == 1
        yield amount_found(kind, mentions[0], line, context, 1.0 if alone else UNSURE)
    elif whole := line.field and bare_figure(line.field.value):
        yield amount_found(kind, whole, line, context, LIKELY)
    elif line.meaning.references:
        yield unread(kind, line)


def gather(findings: Iterable[Finding]) -> Facts:
    found = list(dict.fromkeys(findings))
    return Facts(
        tuple(each for each in found if isinstance(each, Fact)),
        tuple(each for each in found if isinstance(each, Doubt)),
    )
