"""A first guess at how to read a file, for a person to check."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from cases.files.tables import Table
from cases.imports import wording
from cases.imports.confirmation_layout import reply_columns
from cases.imports.fields import FIELDS, FIELDS_OF, Holds
from cases.imports.mapping import Mapping, recall
from cases.imports.models import Contents
from cases.models.parties import Party
from cases.values import WorkbookDate
from cases.values.columns import tidy
from cases.values.currencies import candidates

SAMPLES = 3
SAMPLE_LENGTH = 40
# A column with more different values than this does not sort rows into types.
MOST_TYPES = 30

_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+\W[^\W\d]{3,}\W+\d+")


def choose_sheet(tables: Sequence[Table], contents: Contents) -> Table:
    def promise(table: Table) -> tuple[object, ...]:
        known = bool(reply_columns(table.columns)) or recall(contents, table.columns) is not None
        for_refunds = wording.plain(table.sheet) in wording.row_words("refund")
        understood = len(_guess_columns(table, contents))
        return bool(table.rows), known, not table.hidden, for_refunds, understood

    return max(tables, key=promise)


def suggest(table: Table, contents: Contents) -> Mapping:
    columns = _guess_columns(table, contents)
    mapping = Mapping(columns=columns)
    amounts = [name for field, name in columns.items() if FIELDS[field].holds is Holds.MONEY]
    units = {unit for name in amounts if len(unit := tuple(_unit(name))) == 1}
    if len(units) == 1:
        mapping.currency = units.pop()[0]
    if contents != Contents.STATEMENT:
        mapping.keep_column, mapping.keep_values = _guess_filter(table, columns.values())
    return mapping


def named_in(table: Table, file_name: str, parties: Iterable[Party]) -> str:
    """The one party that the file's name or title mentions."""
    title = f" {wording.plain(' '.join((file_name, table.sheet, *table.title_lines)))} "
    named = [party.name for party in parties if f" {wording.plain(party.name)} " in title]
    return named[0] if len(named) == 1 else ""


def is_payout_report(table: Table) -> bool:
    """Such a report shows money between the intermediary and the property, never the guest's."""
    headings = set(map(wording.heading, table.columns))
    if wording.heading(FIELDS["credited"].label) in headings:
        return False
    marks = len(headings & wording.payout_headings())
    general = {wording.heading("transaction amount"), wording.heading("transaction currency")}
    if marks >= 2 and headings & wording.payout_headings() != general:
        return True
    rows = wording.payout_rows()
    return any(cell.lower() in rows for row in table.rows for cell in row.cells[:3])


def outline(tables: Sequence[Table], table: Table) -> dict[str, Any]:
    """What the mapping page shows, so that it need not read the file."""
    return {
        "sheets": [each.sheet for each in tables],
        "has_header": table.header_row is not None,
        "columns": [
            {"name": name, "samples": [cell[:SAMPLE_LENGTH] for cell in _values(table, name)]}
            for name in table.columns
        ],
    }


def _guess_columns(table: Table, contents: Contents) -> dict[str, str]:
    """The likelier a heading is for a field, the earlier that field has its pick."""
    headings = {name: wording.heading(name) for name in table.columns}
    offers = sorted(
        (listed.index(heading), position, field, name)
        for field in FIELDS_OF[contents]
        for listed in [wording.headings_for(field, contents)]
        for position, (name, heading) in enumerate(headings.items())
        if heading in listed
    )
    columns: dict[str, str] = {}
    for *_, field, name in offers:
        if field not in columns and name not in columns.values() and _suits(table, name, field):
            columns[field] = name
    if "authorised" in columns:
        columns.pop("kept", None)
    return columns


def _suits(table: Table, name: str, field: str) -> bool:
    """A heading such as "Remitted" can stand over amounts, dates or yes and no."""
    values, holds = _values(table, name), FIELDS[field].holds
    if not values:
        return field != "booking_reference" or not table.rows
    figures = any(char.isdigit() for value in values for char in value)
    dates = all(isinstance(value, WorkbookDate) or _DATE.fullmatch(value) for value in values)
    if holds is Holds.MONEY:
        return figures and not dates and not any("%" in value for value in values)
    if holds is Holds.WORD:
        return not figures or all(value in wording.known_words(field) for value in values)
    return figures if holds is Holds.DATE else True


def _guess_filter(table: Table, mapped: Iterable[str]) -> tuple[str, list[str]]:
    """A column in which some rows, and not all, are called refunds."""
    for name in table.columns:
        values = _values(table, name, MOST_TYPES + 1)
        refunds = [each for each in values if wording.plain(each) in wording.row_words("refund")]
        is_type = "type" in wording.heading(name) or len(refunds) < len(values) <= MOST_TYPES
        is_remark = wording.heading(name) & {"note", "notes", "comment", "comments", "remarks"}
        if refunds and is_type and not is_remark and name not in mapped:
            return name, refunds
    return "", []


def _unit(heading: str) -> list[str]:
    bracketed = re.search(r"\(([^)]+)\)", heading)
    return candidates(bracketed[1].strip()) if bracketed else []


def _values(table: Table, name: str, most: int = SAMPLES) -> list[str]:
    """The column's first few different values."""
    position, seen = table.columns.index(name), set[str]()
    cells = (row.cells[position] for row in table.rows)
    fresh = (cell for cell in cells if cell not in seen and not seen.add(cell))  # type: ignore[func-returns-value]
    return list(islice(filter(None, map(tidy, fresh)), most))
