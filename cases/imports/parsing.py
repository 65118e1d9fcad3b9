"""Reading a table's columns by a mapping."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.utils import timezone

from cases import values
from cases.files.tables import Row, Table
from cases.imports import wording
from cases.imports.fields import FIELDS, REFERENCES, Holds
from cases.imports.mapping import Mapping
from cases.imports.records import Record, Records
from cases.services.particulars import plain_reference
from cases.values import NeedsAnswer, Parsed, Question
from cases.values.columns import tidy


class Ask(Exception):
    """The file cannot be read until a person answers this about one of its columns."""

    def __init__(self, column: str, question: Question) -> None:
        super().__init__(question.text)
        self.column, self.question = column, question


def parse(table: Table, mapping: Mapping) -> Records:
    """Each cell as a value. Raises Ask."""
    records = Records()
    rows = list(_refund_rows(table, mapping, records))
    parsed = [Record(row.number) for row in rows]
    cells = {
        field: [row.cells[position] for row in rows]
        for field, name in mapping.columns.items()
        for position in [table.columns.index(name)]
    }
    faults = []
    for field, name in mapping.columns.items():
        if field == "currency":
            continue
        try:
            column = _parse_column(field, cells, mapping)
        except NeedsAnswer as needed:
            raise Ask(name, needed.question) from None
        for record, value in zip(parsed, column.values, strict=True):
            if value is not None:
                setattr(record, field, plain_reference(value) if field in REFERENCES else value)
        faults += [(position, name, cause) for position, cause in column.errors.items()]
        records.notes += [f"{name}: {note}" for note in column.notes]
    records.refusals += [parsed[position].refusal(cause, name) for position, name, cause in faults]
    refused = {position for position, *_ in faults}
    records.accepted = [record for position, record in enumerate(parsed) if position not in refused]
    return records


def _refund_rows(table: Table, mapping: Mapping, records: Records) -> Iterator[Row]:
    """Totals and other rows go first, so that they settle no column's notation."""
    references = [
        table.columns.index(name) for field, name in mapping.columns.items() if field in REFERENCES
    ]
    sorter = table.columns.index(mapping.keep_column) if mapping.keep_column else None
    kept = set(map(wording.plain, mapping.keep_values))
    for row in table.rows:
        if row.error:
            records.refusals.append(Record(row.number).refusal(row.error))
        elif _is_total(row, references):
            records.left_out["with totals"] += 1
        elif sorter is not None and wording.plain(row.cells[sorter]) not in kept:
            value = tidy(row.cells[sorter])[:40]
            records.left_out[f"where {mapping.keep_column} is “{value}”"] += 1
        else:
            yield row


def _is_total(row: Row, references: Sequence[int]) -> bool:
    def says_total(cell: str) -> bool:
        words = wording.plain(cell).split()
        return any(" ".join(words[:count]) in wording.row_words("total") for count in (1, 2))

    for cell in (row.cells[position] for position in references):
        if (" " not in cell and any(map(str.isdigit, cell))) or (
            tidy(cell) and not says_total(cell)
        ):
            return False
    return any(map(says_total, row.cells))


def _parse_column(field: str, cells: dict[str, list[str]], mapping: Mapping) -> Parsed[Any]:
    column, answers = cells[field], mapping.answers_for(mapping.columns[field])
    match FIELDS[field].holds:
        case Holds.MONEY:
            return values.parse_money(
                column,
                currencies=cells.get("currency"),
                default_currency=mapping.currency or None,
                neighbours=chain.from_iterable(
                    cells[other] for other in cells if FIELDS[other].holds is Holds.MONEY
                ),
                answers=answers,
            )
        case Holds.DATE:
            zone = timezone.get_current_timezone()
            return values.parse_dates(column, zone=zone, answers=answers)
        case Holds.RATE:
            return values.parse_percentages(column, answers=answers)
        case Holds.WORD:
            return wording.parse_words(field, column, answers)
        case Holds.YES_OR_NO:
            return values.parse_yes_no(column)
        case Holds.REFERENCE:
            return values.parse_references(column)
        case Holds.TEXT:
            return values.parse_text(column)
