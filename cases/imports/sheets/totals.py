"""A file's own totals and balances: telling them from its rows, and checking them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cases import values
from cases.imports.sheets.fields import FIELDS, REFERENCES, Holds
from cases.imports.sheets.layouts import find
from cases.imports.sheets.rows import Record, Rows
from cases.values import NeedsAnswer
from cases.values.vocabulary import words
from ladder.money import Money

# A payout's total may differ from its lines by this many minor units, through rounding.
LEEWAY = 2
LONGEST_LABEL = 60
# Has no decimals of its own to quarrel with, and stands in where a total names no currency.
_ANY_CURRENCY = "XXX"


@dataclass(frozen=True)
class Check:
    agreeing: int
    mismatches: list[str]


def set_totals_apart(rows: Rows) -> dict[Record, str]:
    """Each row of totals with its sort: "total", "opening" or "closing"."""
    totals = {}
    for record in rows.remaining():
        if not _has_reference(rows, record) and (sort := _labelled(rows, record)):
            totals[record] = sort
            rows.leave_out(record, "with totals" if sort == "total" else "with a balance")
        elif record.row.error:
            rows.refuse(record, record.row.error)
        elif _is_bare(rows, record):
            has_amount = any(rows.cell(record, field) for field in _amount_fields(rows))
            if has_amount:
                totals[record] = "total"
            rows.leave_out(record, "with totals" if has_amount else "with only a caption")
    return totals


def _has_reference(rows: Rows, record: Record) -> bool:
    cells = (rows.cell(record, field) for field in REFERENCES)
    return any(cell and not words("row").meaning(cell) for cell in cells)


def _amount_fields(rows: Rows) -> list[str]:
    return [field for field in (rows.main.amount, "debit", "credit") if rows.mapping.has(field)]


def _labelled(rows: Rows, record: Record) -> str:
    """A payment to "Total Travel" has a date and is no total. A payout's row has a date, and is."""
    if words("type").meaning(rows.cell(record, "type")) == "total":
        # A card processor's payout is of earlier days' rows, which the file may not have.
        return "" if rows.layout and rows.layout.types and not rows.layout.totals else "total"
    sorts = {words("row").meaning(cell) for cell in record.row.cells if len(cell) <= LONGEST_LABEL}
    if balance := sorts & {"opening", "closing"}:
        return balance.pop()
    days = (
        rows.cell(record, name) for name in rows.mapping.columns if FIELDS[name].holds is Holds.DATE
    )
    is_dated = any(day and not words("row").meaning(day) for day in days)
    return "total" if "total" in sorts and not is_dated else ""


def _is_bare(rows: Rows, record: Record) -> bool:
    """A caption or a page number alone, or nothing but amounts."""
    if sum(map(bool, record.row.cells)) == 1 and len(record.row.cells) > 2:
        lone = next(filter(None, record.row.cells))
        if " " in lone or not any(map(str.isdigit, lone)):
            return True
    cells = (
        rows.in_column(record, column)
        for field, column in [
            *rows.mapping.columns.items(),
            *(("comment", each) for each in rows.mapping.texts),
        ]
        if FIELDS[field].holds not in (Holds.MONEY, Holds.CURRENCY)
    )
    return not any(cells)


def check_totals(
    rows: Rows, everything: Sequence[Record], totals: dict[Record, str], currency: str
) -> Check:
    """A total may be of the rows above it, below it or of all, and of every row or the refunds."""
    agreeing, mismatches = 0, []
    for stated, adds in _columns(rows) if totals else ():
        said = _amounts(rows, stated, list(totals), currency)
        amounts = _amounts(
            rows, adds, [each for each in everything if each not in totals], currency
        )
        for record, amount, sums in _sums(everything, totals, said, amounts, set(rows.remaining())):
            if any(abs(abs(each) - abs(amount.minor)) <= LEEWAY for each in sums):
                agreeing += 1
            else:
                found = Money(
                    min(sums, key=lambda each: abs(abs(each) - abs(amount.minor))), amount.currency
                )
                mismatches.append(
                    f"Row {record.row.number} gives {amount} under {stated}, "
                    f"but its rows come to {found}."
                )
    return Check(agreeing, mismatches)


def _columns(rows: Rows) -> list[tuple[str, str]]:
    """Where totals are stated, each with the column that they add up."""
    if rows.layout and rows.layout.totals:
        stated, adds = (find(rows.table, rows.layout.totals[each]) for each in ("stated", "adds"))
        return [(stated, adds)] if stated and adds else []
    return [(name := rows.mapping.columns[field], name) for field in _amount_fields(rows)]


def _amounts(
    rows: Rows, column: str, records: Sequence[Record], currency: str
) -> dict[Record, Money]:
    try:
        parsed = values.parse_money(
            [rows.in_column(record, column) for record in records],
            currencies=None
            if rows.layout and rows.layout.totals
            else [rows.cell(record, "currency") for record in records],
            default_currency=currency or _ANY_CURRENCY,
            answers={**rows.answers(column), "extra_decimals": "round"},
        )
    except NeedsAnswer:
        return {}
    amounts = {record: each for record, each in zip(records, parsed.values, strict=True) if each}
    marked_out = (
        each
        for each in amounts
        if words("direction").meaning(rows.cell(each, "direction")) == "out"
    )
    return amounts | {
        record: Money(-abs(amounts[record].minor), amounts[record].currency)
        for record in marked_out
    }


def _sums(
    everything: Sequence[Record],
    totals: dict[Record, str],
    said: dict[Record, Money],
    amounts: dict[Record, Money],
    kept: set[Record],
) -> Iterator[tuple[Record, Money, list[int]]]:
    """Each stated figure, with what it could be the sum of."""
    blocks: list[list[Record]] = [[]]
    for record in everything:
        blocks.append([]) if record in totals else blocks[-1].append(record)
    for currency in {each.currency for each in said.values()}:
        minor = {
            record: each.minor for record, each in amounts.items() if each.currency == currency
        }
        views = [
            [sum(minor.get(record, 0) for record in block if counts(record)) for block in blocks]
            for counts in (lambda _: True, kept.__contains__)
        ]
        wholes, opening, opened_at = list(map(sum, views)), None, 0
        for position, (record, sort) in enumerate(totals.items(), 1):
            if (amount := said.get(record)) is None or amount.currency != currency:
                continue
            if sort == "opening":
                opening, opened_at = amount.minor, position
            elif sort == "closing" and opening is not None:
                moved = sum(views[0][opened_at:position])
                yield record, amount, [opening + moved, opening - moved]
            elif sort == "total":
                yield (
                    record,
                    amount,
                    [*wholes, *(each for view in views for each in _around(view, position))],
                )


def _around(blocks: Sequence[int], position: int, reach: int = 50) -> Iterator[int]:
    """The block below, and those above for as far up as a subtotal of subtotals may go."""
    yield blocks[position]
    running = 0
    for block in reversed(blocks[max(position - reach, 0) : position]):
        running += block
        yield running
