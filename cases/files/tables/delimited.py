"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.tables.layout import (
    HEADER_SEARCH_ROWS,
    Allowance,
    build_table,
    check_shape,
    find_header,
)
from cases.files.tables.table import Row, Table
from cases.files.text import decode, storable

_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
# A sheet saved with all its unused rows has this many lines.
_MOST_LINES = 2**20 + 1


def read(content: bytes) -> list[Table]:
    text = storable(decode(content))
    if (lines := text.count("\n")) > _MOST_LINES:
        check_shape(rows=lines)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        opening = text[: limits.MEGABYTE]
        separator = max(_SEPARATORS, key=lambda candidate: _fit(opening, candidate))
    # Refuse a huge file before building it. Unused rows and quoted text hold separators too,
    # so this rough count is generous, and the exact one follows.
    check_shape(cells=text.count(separator) // 2)
    check_shape(columns=max((line.count(separator) for line in _lines(text)), default=0) // 20)
    rows = Allowance().filled_rows(_records(text, separator))
    return [build_table("", rows)] if rows else []


def _fit(text: str, separator: str) -> tuple[bool, int, int]:
    """How well a separator lines rows up under a header.

    General sniffers weigh every line alike, so title lines and decimal commas mislead them.
    """
    rows: list[Row] = []
    with suppress(Unreadable):
        records = enumerate(_records(text, separator, strict=False), start=1)
        filled = (Row(number, cells) for number, cells in records if any(cells))
        rows.extend(islice(filled, HEADER_SEARCH_ROWS))
    if not rows:
        return False, 0, text.count(separator)
    position = find_header(rows)
    rows = rows[position or 0 :]
    width = len(rows[0].cells)
    if width == 1:
        return False, 0, 0
    aligned = sum(1 for row in rows if len(row.cells) == width)
    return position is not None, aligned * width, width


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _records(text: str, separator: str, *, strict: bool = True) -> Iterator[tuple[str, ...]]:
    # Spaces that align a column would otherwise count as text after a closing quotation mark.
    padding = re.compile(f'(?<=") +(?={re.escape(separator)}|$)')
    reader = csv.reader(
        (padding.sub("", line) if '" ' in line else line for line in _lines(text)),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
    )
    # Most cells repeat, and the cache lets rows share them.
    trim = lru_cache(maxsize=2**16)(str.strip)
    start = 1
    try:
        for record in reader:
            yield tuple(map(trim, record))
            start = reader.line_num + 1
    except csv.Error as fault:
        raise Unreadable(
            f"Line {start:,} has a quotation mark out of place, or a cell far too long, so the "
            "rows cannot be told apart. Correct that line, or export the file as XLSX."
        ) from fault
