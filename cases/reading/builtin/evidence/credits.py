"""The credits that a report of a payment names."""

from collections.abc import Sequence
from itertools import cycle

from cases.reading.builtin.context import Context
from cases.reading.builtin.currency import currencies_named
from cases.reading.builtin.evidence.statements import Shows, Statement
from cases.reading.builtin.findings import GUESSED, Findings, unread, unsure
from cases.reading.builtin.parties import names_a_stranger
from cases.reading.builtin.references import KnownReferences
from cases.reading.layout.meaning import Says
from cases.values.mentions.amounts import AmountMention
from ladder import kinds
from ladder.facts import Fact
from ladder.money import Money
from ladder.values import Credit


def credits_in(
    statement: Statement, earlier: Sequence[Credit], known: KnownReferences, context: Context
) -> Findings:
    """Each advice that it cites is a payment of its own."""
    line, meaning = statement.line, statement.meaning
    is_strangers = names_a_stranger(line.meaning, context)
    if is_strangers and not known.names_this(meaning):
        yield unsure(kinds.CREDIT, line)
        return
    advices = known.advices_in(meaning) or [""]
    is_doubtful = is_strangers or len(advices) > 1 or known.may_name_another_booking(meaning)
    certainty = GUESSED if is_doubtful else statement.shows[Shows.PAYMENT]
    mentions = meaning.in_role(meaning.dates, "credited") or (() if earlier else meaning.dates)
    day = min(filter(None, map(context.calendar.day_in_case, mentions)), default=None)
    for advice, mention in zip(advices, cycle(_credited(statement, len(advices))), strict=False):
        if (amount := _amount(mention, statement, context)) is None:
            yield unread(kinds.CREDIT, line)
            continue
        credit = Credit(amount, advice, day, statement.is_guests_word and not advice)
        if not _repeats(credit, earlier):
            sure = GUESSED if _may_repeat(credit, earlier) else certainty
            yield Fact(
                kinds.CREDIT, credit, line.quote, round(min(sure, context.certainty_of(mention)), 2)
            )


def _credited(statement: Statement, count: int) -> list[AmountMention]:
    """The likeliest amounts, in their order. A sentence on what was kept back may have none."""
    meaning = statement.meaning
    if statement.says.label == Says.PART_PAID and not meaning.in_role(meaning.amounts, "credited"):
        return []
    ranked = sorted(meaning.amounts, key=lambda each: -meaning.role_of(each)["credited"])
    return sorted(ranked[:count], key=lambda each: each.start)


def _amount(mention: AmountMention, statement: Statement, context: Context) -> Money | None:
    """A bare figure is in the case's currency, unless its sentence names another."""
    amount = context.money(mention)
    if amount is None or amount.minor <= 0:
        return None
    others = set(currencies_named(statement.meaning.text)) - {amount.currency}
    return None if others and not mention.currencies else amount


def _repeats(credit: Credit, earlier: Sequence[Credit]) -> bool:
    """The same sum again, with no paper and no day of its own."""
    return not (credit.reference or credit.on_guests_word) and any(
        each.amount == credit.amount
        and (
            None in (each.credited_on, credit.credited_on) or each.credited_on == credit.credited_on
        )
        for each in earlier
    )


def _may_repeat(credit: Credit, earlier: Sequence[Credit]) -> bool:
    """A second credit leaves the case undetermined, so it must plainly be one."""
    return bool(earlier) and not (credit.reference or credit.on_guests_word)
