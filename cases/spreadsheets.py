"""Writing rows for a spreadsheet, where a user's text must never turn into a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain

from ladder.money import Money

Row = Sequence[object]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def csv_lines(header: Row, rows: Iterable[Row]) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([header], rows):
        writer.writerow(map(_inert, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def csv_file(header: Row, rows: Iterable[Row]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    return "".join(csv_lines(header, rows)).encode("utf-8-sig")


def major_units(minor: int | None, currency: str) -> Decimal | None:
    return Money(minor, currency).amount if currency and minor is not None else None


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
