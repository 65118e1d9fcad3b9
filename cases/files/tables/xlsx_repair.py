"""Rewrite an XLSX's cells where calamine, which is quick but keeps only values, would go wrong.

It gives #N/A as an empty cell, drops the currency of a number's format, and sets aside memory
for every cell between the table and a stray space in the sheet's last row.
"""

import io
import re
import shutil
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZipFile

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.limits import check_shape
from cases.files.tables.number_formats import FRACTION, unit_of
from cases.files.tables.xml_stream import elements, local_name

UNIT_MARK = "\ufdd0"
"""Parts a number from its unit. Unicode sets this character aside for a program's own use."""

_BUILT_IN_UNITS = {"9": FRACTION, "10": FRACTION}
_ROOT = re.compile(rb"<(?:\w+:)?(worksheet|styleSheet|sst)\b")
_ERROR_CELL, _TEXT_CELL = b' t="e"', b' t="str"'
_ROW = re.compile(rb'row r="(\d+)"')
_FAR_COLUMN = re.compile(rb' r="(?:[A-Z]{3}|[S-Z][A-Z])\d')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# In these, "<~" and "</~" stand for a tag's opening with any namespace prefix.
_NUMBER = rb'(<~c\b[^>]*? s="(%b)"[^>]*(?<!/))>((?:<~f\b[^>]*>(?:[^<]*</~f>)?)?\s*<~v>[^<]+)'
_BLANK = rb"<~c\b[^>]*(?<!/)>\s*<~is>\s*<~t\b[^>]*>\s*(?:</~t>)?\s*</~is>\s*</~c>"
_SHARED_BLANK = rb'<~c\b[^>]* t="s"[^>]*>\s*<~v>(?:%b)</~v>\s*</~c>'


def repaired(content: bytes) -> bytes:
    """Raises Unreadable past a limit, since calamine loads a sheet before it tells its size."""
    with ZipFile(io.BytesIO(content)) as source:
        if sum(part.file_size for part in source.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"The workbook unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} "
                "MB. Export a shorter period at a time, or save it as CSV."
            )
        roots = {name: _root(source, name) for name in source.namelist()}
        sheets = [name for name, root in roots.items() if root == "worksheet"]
        parts = {root: name for name, root in roots.items()}
        has_errors, is_sparse = _survey(source, sheets)
        units = _units(source.read(parts["styleSheet"])) if "styleSheet" in parts else {}
        if not (has_errors or is_sparse or units):
            return content
        blanks = _blanks(source, parts.get("sst")) if is_sparse else None
        copy = io.BytesIO()
        with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
            for name in roots:
                if name in sheets:
                    pieces = (_with_units(piece, units) for piece in _pieces(source, name))
                    with target.open(name, "w") as part:
                        part.writelines(_without(blanks, pieces) if blanks else pieces)
                elif name.endswith((".xml", ".rels")):
                    with source.open(name) as original, target.open(name, "w") as part:
                        shutil.copyfileobj(original, part)
    return copy.getvalue()


def _root(source: ZipFile, name: str) -> str:
    """A part can have any name, so it is known by its first element."""
    with source.open(name) as part:
        root = _ROOT.search(part.read(1024))
    return root[1].decode() if root else ""


def _survey(source: ZipFile, sheets: list[str]) -> tuple[bool, bool]:
    """Whether any cell holds an error, and whether any sheet reaches far beyond its values."""
    has_errors = is_sparse = False
    total = 0
    for name in sheets:
        cells = last_row = 0
        for piece in _pieces(source, name):
            cells += piece.count(b"</c>") + piece.count(b":c>")
            check_shape(cells=total + cells)
            has_errors = has_errors or _ERROR_CELL in piece
            is_sparse = is_sparse or bool(_FAR_COLUMN.search(piece))
            if row := _ROW.match(piece, max(piece.rfind(b'row r="'), 0)):
                last_row = int(row[1])
        total += cells
        is_sparse = is_sparse or last_row > min(cells // 2 + 1000, limits.MAX_ROWS)
    return has_errors, is_sparse


def _units(styles: bytes) -> dict[bytes, bytes]:
    """The unit of each cell style that shows one, by the style's number and as XML text."""
    by_format = dict(_BUILT_IN_UNITS)
    formats = []
    for listing in elements(styles, "numFmts", "cellXfs"):
        if local_name(listing) == "numFmts":
            by_format |= {f.get("numFmtId"): unit_of(f.get("formatCode", "")) for f in listing}
        else:
            formats = [style.get("numFmtId") for style in listing]
    return {
        b"%d" % style: re.sub("[<&>]", "", UNIT_MARK + unit).encode()
        for style, number in enumerate(formats)
        if (unit := by_format.get(number))
    }


def _with_units(piece: bytes, units: dict[bytes, bytes]) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        tag = cell[1].replace(b' t="n"', b"")
        return cell[0] if b' t="' in tag else tag + _TEXT_CELL + b">" + cell[3] + units[cell[2]]

    piece = piece.replace(_ERROR_CELL, _TEXT_CELL)
    return _tags(_NUMBER % b"|".join(units)).sub(as_text, piece) if units else piece


def _blanks(source: ZipFile, shared_strings: str | None) -> re.Pattern[bytes]:
    """Matches a cell that holds nothing but spaces."""
    strings = elements(source.read(shared_strings), "si") if shared_strings else ()
    blank = [b"%d" % n for n, each in enumerate(strings) if not "".join(each.itertext()).strip()]
    return _tags(_BLANK + b"|" + _SHARED_BLANK % b"|".join(blank))


def _without(blanks: re.Pattern[bytes], pieces: Iterator[bytes]) -> Iterator[bytes]:
    width = 0
    for piece in pieces:
        piece = blanks.sub(b"", piece)
        for letters, row in _FILLED_CELL.findall(piece):
            width = max(width, _column_number(letters))
            check_shape(columns=width)
            if width * int(row) > limits.MAX_CELLS:
                raise Unreadable(
                    f"With cell {(letters + row).decode()}, the sheet spans more than "
                    f"{limits.MAX_CELLS:,} cells. If that cell is a stray, delete its row."
                )
        yield piece


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _tags(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern.replace(b"~", rb"(?:\w+:)?"))


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A large sheet, a little at a time and never cut within a cell."""
    rest = b""
    with archive.open(name) as part:
        while block := part.read(limits.MEGABYTE):
            piece, end, rest = (rest + block).rpartition(b"row>")
            if not end:
                piece, end, rest = rest.rpartition(b">")
            yield piece + end
    yield rest
