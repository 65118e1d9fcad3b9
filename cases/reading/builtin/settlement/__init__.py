"""The settlement record: whether money left, when and how much, and whether it had left before."""

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import (
    FROM_PROSE,
    LIKELY,
    UNSURE,
    Finding,
    Findings,
    amount_found,
    amounts_in_field,
    unsure,
)
from cases.reading.builtin.line import Line
from cases.reading.builtin.references import references_after
from cases.reading.builtin.settlement.departure import read_departure, stray_remarks
from cases.reading.builtin.settlement.entries import Entry, entry_of
from cases.reading.builtin.settlement.repeats import read_repeats
from cases.reading.builtin.settlement.timing import read_date
from cases.reading.layout.fields import Label
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.money import Money


def read_settlement(
    context: Context, authorisation: str | None, authorised: Money | None
) -> Findings:
    """`authorisation` is the reference of the case's own, and `authorised` its amount."""
    lines = context.lines(Part.SETTLEMENT)
    lines = [line for line in lines if line.days_elapsed is None and not line.is_question]
    fields = list(filter(_is_amount_field, lines))
    entries = [entry_of(line, authorisation) for line in lines if not _is_amount_field(line)]
    stated = [found for line in fields for found in amounts_in_field(kinds.REMITTED, line, context)]
    amounts = [found for found in stated if isinstance(found, Fact)]
    departure = read_departure(entries, fields, amounts, context)
    yield from stated
    if departure:
        yield departure
    if isinstance(departure, Fact) and departure.value:
        dating = read_date(entries, context)
        if dating:
            yield dating
        remitted_on = dating.value if isinstance(dating, Fact) else None
        yield from read_repeats(entries, remitted_on, context)
        yield from stray_remarks(entries, departure)
        yield from _amounts_in_prose(entries, amounts, context)
        if authorised and not fields:
            yield from _amount_by_reference(entries, authorised)
        yield from _reference(entries, dating or departure, authorisation)


def _is_amount_field(line: Line) -> bool:
    if line.field is None or line.label is not Label.REMITTED or line.meaning.dates:
        return False
    return bool(line.meaning.amounts) or "amount" in line.field.caption.casefold()


def _amounts_in_prose(
    entries: list[Entry], in_fields: list[Fact[Money]], context: Context
) -> Findings:
    """A field outranks prose, which may be quoting a whole batch, but prose can cast doubt."""
    priced = [entry.line for entry in entries if entry.left and entry.meaning.amounts]
    if not (priced or in_fields):
        priced = [entry.line for entry in entries if entry.meaning.amounts]
    if not priced:
        return
    mentioned = {context.money(mention) for line in priced for mention in line.meaning.amounts}
    if not in_fields:
        certainty = FROM_PROSE if len(mentioned) == 1 else UNSURE
        yield amount_found(
            kinds.REMITTED, priced[0].meaning.amounts[0], priced[0], context, certainty
        )
    elif in_fields[0].value not in mentioned:
        yield unsure(kinds.REMITTED, priced[0])


def _amount_by_reference(entries: list[Entry], authorised: Money) -> Findings:
    """ "It was all sent on 3 May" names no figure, and means the one authorised."""
    if not any(entry.meaning.amounts for entry in entries):
        whole = (each for each in entries if each.left and each.meaning.means("whole"))
        if (entry := next(whole, None)) and not entry.meaning.means("part"):
            yield Fact(kinds.REMITTED, authorised, entry.line.quote, UNSURE)


def _reference(entries: list[Entry], payment: Finding, authorisation: str | None) -> Findings:
    """The number of the run or transfer, from the sentence that records the payment."""
    for entry in entries:
        if entry.line.quote == payment.quote:
            numbers = {
                mention.text
                for sense in ("channel", "accounts", "pay", "remit")
                for mention in references_after(entry.line.meaning, sense)
            } - {authorisation}
            if len(numbers) == 1:
                yield Fact(kinds.SETTLEMENT_REFERENCE, numbers.pop(), payment.quote, LIKELY)
