"""A table's rows while they are read: their cells, the values found so far, and their fate."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from django.utils import timezone

from cases import values
from cases.files.tables import Row, Table
from cases.imports.sheets.columns import columns_of
from cases.imports.sheets.fields import FIELDS, MAIN, REFERENCES, Holds
from cases.imports.sheets.layouts import ReadyLayout, ready_layouts
from cases.imports.sheets.mapping import Ask, Mapping
from cases.imports.sheets.titles import dates_in, payment_date_in
from cases.models.imports import Contents, Refusal
from cases.register.identity import plain_reference
from cases.values import Answers, NeedsAnswer, Parsed, Question
from cases.values.columns import tidy
from cases.values.vocabulary import heading
from ladder.booking.lines import Says
from ladder.booking.references import ROUNDED, key_of


@dataclass(slots=True, eq=False)
class Record:
    """One row. Whatever is not among its `values` is unknown."""

    row: Row
    values: dict[str, Any] = field(default_factory=dict)
    says: Says = Says.NOTHING


class Rows:
    """The rows that are still in the running. Every other is refused or counted as left out."""

    def __init__(self, table: Table, mapping: Mapping, contents: Contents) -> None:
        self.table, self.mapping, self.contents = table, mapping, contents
        self.main = MAIN[contents]
        self.layout: ReadyLayout | None = ready_layouts().get(mapping.ready_layout)
        self.records = [Record(row) for row in table.rows]
        self.refusals: list[Refusal] = []
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        self._positions = {name: position for position, name in enumerate(table.columns)}
        self._gone: set[Record] = set()

    def cell(self, record: Record, field: str) -> str:
        column = self.mapping.columns.get(field)
        return self.in_column(record, column) if column else ""

    def in_column(self, record: Record, column: str) -> str:
        return tidy(record.row.cells[self._positions[column]])

    def leave_out(self, record: Record, because: str) -> None:
        """`because` follows a count of rows: "with no amount"."""
        self.left_out[because] += 1
        self._gone.add(record)

    def refuse(self, record: Record, cause: str, field: str = "") -> None:
        named = (self.cell(record, each) for each in ("booking_reference", *REFERENCES))
        reference = plain_reference(next(filter(None, named), ""))
        column = self.mapping.columns.get(field, "")
        self.refusals.append(
            Refusal(row=record.row.number, column=column, cause=cause, reference=reference)
        )
        self._gone.add(record)

    def remaining(self) -> list[Record]:
        if self._gone:
            self.records = [record for record in self.records if record not in self._gone]
            self._gone = set()
        return self.records

    def answers(self, column: str) -> Answers:
        order = (
            {"date_order": self.layout.date_order} if self.layout and self.layout.date_order else {}
        )
        return {**order, **self.mapping.answers_for(column)}

    def parse(self, fields: Iterable[str]) -> None:
        """Read these columns into values, and refuse the rows where that fails. Raises Ask."""
        records, questions = self.remaining(), list[tuple[str, Question]]()
        for name in fields:
            column = self.mapping.columns[name]
            try:
                parsed = self.parse_column(column, name, records)
            except NeedsAnswer as needed:
                questions.append((column, needed.question))
                continue
            for record, value in zip(records, parsed.values, strict=True):
                if value is not None:
                    record.values[name] = value
            for position, cause in parsed.errors.items():
                self._bad_cell(records[position], name, cause)
            self.notes += [f"{column}: {note}" for note in parsed.notes]
        if questions:
            raise Ask(*questions)

    def date_from_the_title(self) -> None:
        """An advice may give the date of payment once, above its rows. Raises Ask."""
        if not (written := payment_date_in(self.table.title_lines)):
            return
        try:
            parsed = values.parse_dates(
                [written], neighbours=self._dates(), answers=self.answers("")
            )
        except NeedsAnswer as needed:
            raise Ask(("", needed.question)) from None
        if day := parsed.values[0]:
            for record in self.remaining():
                record.values[self.main.day] = day
            self.notes.append(f"Every row is dated {written}, as the title says.")

    def parse_column(self, column: str, field: str, records: Sequence[Record]) -> Parsed[Any]:
        cells = [record.row.cells[self._positions[column]] for record in records]
        answers = self.answers(column)
        match FIELDS[field].holds:
            case Holds.MONEY:
                return self._parse_money(cells, column, field, records)
            case Holds.DATE:
                return values.parse_dates(
                    cells,
                    zone=timezone.get_current_timezone(),
                    neighbours=self._dates(),
                    answers=answers,
                )
            case Holds.PER_CENT:
                return values.parse_percentages(cells, answers=answers)
            case Holds.NUMBER:
                return values.parse_rates(
                    cells, neighbours=self._cells_of(Holds.MONEY, self.table.rows), answers=answers
                )
            case Holds.YES_OR_NO:
                return values.parse_yes_no(cells)
            case Holds.REFERENCE:
                return values.parse_references(cells)
            case _:
                return values.parse_text(cells)

    def _parse_money(
        self, cells: Sequence[str], column: str, field: str, records: Sequence[Record]
    ) -> Parsed[Any]:
        """A currency in a heading holds for that column, and for any other that has none."""
        own, headed = heading(column).currency, map(heading, self.mapping.columns.values())
        by_row = self.mapping.has("currency") and field != "converted"
        currencies = [self.cell(record, "currency") for record in records] if by_row else None
        if own and field != self.main.amount:
            currencies = None
        stated = {each.currency for each in headed} - {""}
        default = own or self.mapping.currency or (stated.pop() if len(stated) == 1 else None)
        return values.parse_money(
            cells,
            currencies=currencies,
            default_currency=default,
            neighbours=self._cells_of(Holds.MONEY, self.table.rows),
            answers=self.answers(column),
        )

    def _dates(self) -> Iterator[str]:
        """Also of the titles, and of columns that are not imported, such as the arrival."""
        yield from dates_in(self.table.title_lines)
        for column in columns_of(self.table):
            yield from self.table.column(column.name) if column.has_dates else ()

    def _cells_of(self, holds: Holds, rows: Sequence[Row]) -> Iterable[str]:
        """The whole table's cells of one sort, which settle a notation when a column cannot."""
        columns = self.mapping.columns.items()
        positions = [
            self._positions[name] for field, name in columns if FIELDS[field].holds is holds
        ]
        return chain.from_iterable((row.cells[each] for each in positions) for row in rows)

    def _bad_cell(self, record: Record, field: str, cause: str) -> None:
        """A payment's reference that a spreadsheet rounded may still fit only one refund."""
        cell, is_payment = self.cell(record, field), self.contents != Contents.REGISTER
        if is_payment and field in REFERENCES and key_of(cell).startswith(ROUNDED):
            record.values[field] = str(cell)
        elif field not in ("settlement_reference", "trace"):
            self.refuse(record, cause, field)
