"""An import's refused rows, to correct and import again."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from cases.files.spreadsheets import Row
from cases.imports.sheets.mapping import REFUSAL_COLUMNS
from cases.imports.sheets.reading import open_table
from cases.models.imports import Import
from cases.values import NumberWithUnit, WorkbookNumber


def refused_rows(file: Import) -> tuple[Row, Iterator[Row]]:
    """The rows as they were written, under their own header, with the causes at the end."""
    table = open_table(file)
    causes = defaultdict(list)
    for row, column, cause in file.refusals.order_by("pk").values_list("row", "column", "cause"):
        causes[row].append(f"{column}: {cause}" if column else cause)
    kept = [position for position, name in enumerate(table.columns) if name not in REFUSAL_COLUMNS]
    rows = (
        [*(_cell(row.cells[each]) for each in kept), row.number, " ".join(causes[row.number])]
        for row in table.rows
        if row.number in causes
    )
    return [*(table.columns[each] for each in kept), *REFUSAL_COLUMNS], rows


def _cell(cell: str) -> object:
    """A workbook's own number stays one: as text, it would fall under the column's notation."""
    if isinstance(cell, NumberWithUnit):
        return f"{cell} {cell.unit}"
    return Decimal(cell) if isinstance(cell, WorkbookNumber) else str(cell)
