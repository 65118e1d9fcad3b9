"""What the record readers yield. A fact's certainty is the classifier's measured probability."""

from collections.abc import Iterable, Iterator
from typing import Any

from cases.reading.builtin.context import Context
from cases.reading.builtin.line import Line
from cases.values.mentions.amounts import AmountMention, bare_figure
from ladder.assurance import CONFIDENCE_IN_DOUBT, SURE_ENOUGH_TO_CLAIM
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.reasons import Cause

Finding = Fact[Any] | Doubt
Findings = Iterator[Finding]

# For what was inferred rather than read, which a person checks whatever the state.
GUESSED = CONFIDENCE_IN_DOUBT
# A reading that was passed over is worth a look if it leaves too little for a claim.
WORTH_A_LOOK = 1 - SURE_ENOUGH_TO_CLAIM

_OF_THE_HOTELS_RECORDS = ("paid", "authorised", "commission", "net", "remitted", "other")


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
    return Fact(kind, money, line.quote, round(min(certainty, context.certainty_of(mention)), 2))


def amounts_in_field(kind: Kind[Money], line: Line, context: Context) -> Findings:
    """A field gives its first amount. One that holds others as well is worth a second look."""
    mentions = line.meaning.amounts
    if mentions:
        alone = len({context.money(mention) for mention in mentions}) == 1
        yield amount_found(kind, mentions[0], line, context, 1.0 if alone else GUESSED)
    elif whole := line.field and bare_figure(line.field.value):
        yield amount_found(kind, whole, line, context, 1.0)
    elif line.meaning.references:
        yield unread(kind, line)


def amounts_in_prose(kind: Kind[Money], role: str, lines: list[Line], context: Context) -> Findings:
    """The amount likeliest to be in this role. A rival makes it less sure."""
    roles = [
        (line.meaning.role_of(mention).among(*_OF_THE_HOTELS_RECORDS), mention, line)
        for line in lines
        for mention in line.meaning.amounts
    ]
    found = [(each[role], mention, line) for each, mention, line in roles if each.label == role]
    if found:
        chance, mention, line = max(found, key=lambda each: each[0])
        best = context.money(mention)
        rival = max((each for each, other, _ in found if context.money(other) != best), default=0)
        yield amount_found(kind, mention, line, context, chance * chance / (chance + rival))


def gather(findings: Iterable[Finding]) -> Facts:
    found = list(dict.fromkeys(findings))
    return Facts(
        tuple(each for each in found if isinstance(each, Fact)),
        tuple(each for each in found if isinstance(each, Doubt)),
    )
