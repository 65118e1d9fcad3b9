"""The table that every bank format is turned into."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from cases.files.limits import check_shape
from cases.files.tables.table import Row, Table
from cases.values.cells import WorkbookDate, WorkbookNumber

COLUMNS = (
    "Booking date",
    "Value date",
    "Signed amount",
    "Currency",
    "Counterparty",
    "Remittance text",
    "End-to-end reference",
    "Bank reference",
    "Entry status",
)
BOOKED, PENDING, RETURNED = "booked", "pending", "returned"
OPENING_BALANCE, CLOSING_BALANCE = "Opening balance", "Closing balance"

_NO_REFERENCE = {"NOTPROVIDED", "NONREF"}


@dataclass(frozen=True, slots=True)
class Line:
    """An entry, or a balance, which has no status. Money leaving the account is negative."""

    booked_on: date | None = None
    value_on: date | None = None
    amount: Decimal | None = None
    currency: str = ""
    counterparty: str = ""
    text: str = ""
    end_to_end: str = ""
    bank_reference: str = ""
    status: str = ""
    error: str = ""


def statement_table(lines: Iterable[Line], accounts: Iterable[str]) -> Table:
    """`accounts` is read last, so it may fill up as the lines are read."""
    rows = []
    for number, line in enumerate(lines, start=2):
        check_shape(rows=number)
        rows.append(Row(number, _cells(line), line.error))
    return Table("", COLUMNS, tuple(rows), 1, tuple(filter(None, dict.fromkeys(accounts))))


def _cells(line: Line) -> tuple[str, ...]:
    return (
        _day(line.booked_on),
        _day(line.value_on),
        "" if line.amount is None else WorkbookNumber(f"{line.amount + 0:f}"),
        line.currency,
        line.counterparty,
        line.text,
        _reference(line.end_to_end),
        _reference(line.bank_reference),
        line.status,
    )


def _day(day: date | None) -> str:
    return WorkbookDate(day.isoformat()) if day else ""


def _reference(text: str) -> str:
    return "" if text.upper().replace(" ", "") in _NO_REFERENCE else text
