"""XLSX and XLS. This runs in a child process."""

import io
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from zipfile import ZIP_DEFLATED, ZipFile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.formats import PASSWORD_REFUSAL, ZIP_SIGNATURE
from cases.files.tables.layout import Allowance, build_table, check_shape
from cases.files.tables.table import Table
from cases.files.text import storable
from cases.values.cells import WorkbookDate, WorkbookNumber

_VALUE_END = b"</c>"
_ERROR_CELL = b' t="e"'
_TEXT_CELL = b' t="str"'


def read(content: bytes) -> list[Table]:
    if content.startswith(ZIP_SIGNATURE):
        _check_unpacked_size(content)
        content = _with_errors_as_text(content)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError as fault:
        raise Unreadable(PASSWORD_REFUSAL) from fault
    allowance = Allowance()
    tables = []
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        if rows := allowance.filled_rows(_grid(workbook.get_sheet_by_name(sheet.name))):
            hidden = sheet.visible != SheetVisibleEnum.Visible
            tables.append(build_table(storable(sheet.name), rows, hidden=hidden))
    return tables


def _grid(sheet: CalamineSheet) -> Iterator[tuple[str, ...]]:
    if sheet.start is None:
        return
    check_shape(columns=sheet.width, cells=sheet.width * sheet.height)
    for values in sheet.iter_rows():
        yield tuple(map(_cell, values))


@lru_cache(maxsize=2**16, typed=True)
def _cell(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            # Excel shows 15 digits. Beyond them, and beyond 9 decimals, is only binary noise.
            return WorkbookNumber(f"{Decimal(f'{round(value, 9) + 0:.15g}'):f}")
        case date():
            return WorkbookDate(str(value))
        case _:
            return storable(str(value)).strip()


def _check_unpacked_size(content: bytes) -> None:
    """calamine loads a whole sheet before its size can be asked for."""
    with ZipFile(io.BytesIO(content)) as source:
        if sum(part.file_size for part in source.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"The workbook unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} "
                "MB. Export a shorter period at a time, or save it as CSV."
            )
        parts = [name for name in source.namelist() if name.endswith(".xml")]
        check_shape(
            cells=sum(piece.count(_VALUE_END) for name in parts for piece in _pieces(source, name))
        )


def _with_errors_as_text(content: bytes) -> bytes:
    """calamine gives #REF! and #N/A as empty cells, which would pass for "nothing remitted"."""
    with ZipFile(io.BytesIO(content)) as source:
        names = [name for name in source.namelist() if name.endswith((".xml", ".rels"))]
        if not any(_ERROR_CELL in piece for name in names for piece in _pieces(source, name)):
            return content
        copy = io.BytesIO()
        with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
            for name in names:
                with target.open(name, "w") as part:
                    for piece in _pieces(source, name):
                        is_sheet = "/worksheets/" in name
                        part.write(piece.replace(_ERROR_CELL, _TEXT_CELL) if is_sheet else piece)
    return copy.getvalue()


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A large XML part, a little at a time and never cut within a tag."""
    rest = b""
    with archive.open(name) as part:
        while block := part.read(limits.MEGABYTE):
            piece, end, rest = (rest + block).rpartition(b">")
            yield piece + end
    yield rest
