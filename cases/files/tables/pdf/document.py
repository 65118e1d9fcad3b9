"""Follow a PDF's tables from page to page."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import pdfplumber

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.tables.headings import names_money
from cases.files.tables.layout import column_names
from cases.files.tables.pdf.columns import Column, header_columns, measured
from cases.files.tables.pdf.headers import Header, find_headers
from cases.files.tables.pdf.lines import NUMBER, Line, page_lines
from cases.files.tables.pdf.records import Record, read_stretch
from cases.files.tables.pdf.screening import likely_pages, refuse_scans
from cases.files.tables.table import Row, Table


@dataclass
class _Draft:
    columns: list[Column]
    title_lines: tuple[str, ...]
    records: list[Record] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def holds_amounts(self) -> bool:
        for at, column in enumerate(self.columns):
            filled = [record.cells[at] for record in self.records if record.cells[at]]
            amounts = sum(1 for cell in filled if NUMBER.fullmatch(cell))
            # Clause numbers such as 4.10 look like amounts, but they stand first.
            unnamed_will_do = at > 0 and amounts > 1 and 2 * amounts > len(filled)
            if amounts and (names_money(column.name) or (column.holds_money and unnamed_will_do)):
                return True
        return False


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.outside: list[str] = []
        self.margins: set[str] = set()

    @property
    def table(self) -> _Draft | None:
        return self.drafts[-1] if self.drafts else None

    def read_page(self, lines: Sequence[Line]) -> None:
        lines = list(self._without_furniture(lines))
        self.margins.update({_without_digits(line) for line in lines if line.in_margin})
        headers = find_headers(lines, self.table.names if self.table else None)
        ends = [*(header.start for header in headers), len(lines)]
        if self.table:
            self._add(self.table, lines[: ends[0]], headed=False)
        else:
            self.outside = [line.text for line in lines[: ends[0]]]
        for header, end in zip(headers, ends[1:], strict=True):
            self._add(self._open(header), lines[header.end : end], headed=True)
            if not self.drafts[-1].holds_amounts() and self.drafts[-1].records:
                self.drafts.pop()
                self.outside += [line.text for line in lines[header.start : end]]

    def _without_furniture(self, lines: Sequence[Line]) -> Iterator[Line]:
        space = 0.0
        for line in lines:
            if self._is_furniture(line):
                space += line.gap + 1
            else:
                yield replace(line, gap=line.gap + space)
                space = 0

    def _is_furniture(self, line: Line) -> bool:
        """A page number, or a running head or foot that an earlier page had."""
        if line.numbers_the_page:
            return line.gap > 1 or line.in_margin
        seen = line.in_margin and _without_digits(line) in self.margins
        return seen and len(line.phrases) == 1 and line.gap > 1 and not line.has_amount

    def _open(self, header: Header) -> _Draft:
        if self.table and self.table.names == header.names:
            self.table.columns = header_columns(header)
        else:
            self.drafts.append(_Draft(header_columns(header), tuple(dict.fromkeys(self.outside))))
        return self.drafts[-1]

    def _add(self, table: _Draft, lines: Sequence[Line], *, headed: bool) -> None:
        table.columns = measured(table.columns, lines)
        stretch = read_stretch(table.columns, lines, headed=headed)
        table.records += stretch.records
        self.outside += [line.text for line in stretch.rest]


def read(content: bytes) -> list[Table]:
    likely = likely_pages(content)
    reader = _Reader()
    if likely:
        refuse_scans(content, likely[: limits.MAX_TABLE_PAGES])
        _read_pages(content, likely, reader)
    drafts = [draft for draft in reader.drafts if draft.records]
    if not drafts:
        raise Unreadable(
            "The PDF has no table of amounts under a header, or it is a scan. "
            "If it is a list, ask for it as CSV or XLSX."
        )
    return [
        Table(
            sheet=f"Table {number}" if len(drafts) > 1 else "",
            columns=column_names(draft.names),
            rows=tuple(Row(n, each.cells, each.error) for n, each in enumerate(draft.records, 2)),
            header_row=1,
            title_lines=draft.title_lines,
        )
        for number, draft in enumerate(drafts, start=1)
    ]


def _read_pages(content: bytes, likely: list[int], reader: _Reader) -> None:
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        rows_run_on = False
        for position, page in enumerate(pdf.pages):
            if position not in likely[: limits.MAX_TABLE_PAGES] and not rows_run_on:
                continue
            before = sum(len(draft.records) for draft in reader.drafts)
            reader.read_page(page_lines(page))
            page.close()
            rows_run_on = sum(len(draft.records) for draft in reader.drafts) > before
            if rows_run_on and len(likely) > limits.MAX_TABLE_PAGES:
                raise Unreadable(
                    f"The PDF has more than {limits.MAX_TABLE_PAGES} pages of tables. "
                    "Ask for it as CSV or XLSX, or split it."
                )


def _without_digits(line: Line) -> str:
    return re.sub(r"\d+", "", line.text)
