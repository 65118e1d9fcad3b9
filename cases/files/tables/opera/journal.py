"""The journal as rows of cells, whether from delimited text or saved again as a workbook."""

import re
from collections.abc import Iterator, Sequence

from cases.files.tables.opera.realigning import AMOUNT, Realigner
from cases.files.tables.table import Row, Table

REPORT_TOTAL = "Report total"
TOTALS = ("R_DEBIT", "R_CREDIT")

_SIGNS = {"TRX_DESC", "BUSINESS_DATE", "TRX_NO", "CASHIER_DEBIT", "CASHIER_CREDIT"}
_UNCERTAIN = (
    "Separators inside this row's texts have shifted its values, and it is not certain where "
    "they belong. Export the journal as XML, or correct the row."
)


def is_journal_header(cells: Sequence[str]) -> bool:
    names = _names(cells)
    return set(names) >= _SIGNS and len(set(names)) == len(names)


def journal_table(sheet: str, rows: Sequence[Row], position: int, separator: str = ",") -> Table:
    """`position` is that of the header. Cells should keep the spaces around them."""
    header = rows[position]
    columns = _names(header.cells)
    titles = (" ".join(" ".join(row.cells).split()) for row in rows[:position])
    body = _body(iter(rows[position + 1 :]), columns, separator)
    return Table(sheet, columns, tuple(body), header.number, tuple(titles))


def total_row(number: int, columns: Sequence[str], debit: str, credit: str) -> Row:
    cells = {"TRX_DESC": REPORT_TOTAL, "CASHIER_DEBIT": debit, "CASHIER_CREDIT": credit}
    return Row(number, tuple(cells.get(name, "") for name in columns))


def _names(cells: Sequence[str]) -> tuple[str, ...]:
    names = [cell.strip().upper() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _body(rows: Iterator[Row], columns: tuple[str, ...], separator: str) -> Iterator[Row]:
    realigner = Realigner(columns, separator)
    closing = False
    for row in rows:
        names = _names(row.cells)
        if names in ((), columns) or names[:2] == TOTALS:
            closing = closing or names[:2] == TOTALS
            continue
        if closing and _is_totals(row.cells):
            yield total_row(row.number, columns, row.cells[0], row.cells[1])
        elif cells := realigner.realign(row.cells):
            yield Row(row.number, cells)
        else:
            padded = row.cells + ("",) * len(columns)
            yield Row(row.number, padded[: len(columns)], _UNCERTAIN)
        closing = False


def _is_totals(cells: Sequence[str]) -> bool:
    amounts = [re.fullmatch(AMOUNT, cell.strip()) for cell in cells]
    # A third amount means that a separator within the first two has split them.
    split = any(amount and amount[0] for amount in amounts[2:])
    return len(cells) >= 2 and all(amounts[:2]) and not split
