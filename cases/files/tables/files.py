"""Choose the reader for a table file."""

from cases.files import limits
from cases.files.entries import check_size, extension
from cases.files.errors import Unreadable
from cases.files.formats import Format, identify
from cases.files.isolation import run_isolated
from cases.files.tables import delimited
from cases.files.tables.kinds import kind_of, opening_of
from cases.files.tables.table import Table

_ALWAYS_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".sta", ".mt940", ".940")

_READERS = {
    Format.WORKBOOK: "cases.files.tables.workbook:read",
    Format.PDF: "cases.files.tables.pdf.document:read",
}


def read_tables(name: str, content: bytes) -> list[Table]:
    """One table for each sheet with anything on it. Raises Unreadable rather than give none."""
    check_size(len(content))
    found = identify(content)
    opening = opening_of(content)
    tables: list[Table]
    if reader := _isolated_reader(found, opening):
        tables = run_isolated(reader, content, seconds=limits.MAX_WORKBOOK_SECONDS)
    elif found is Format.HTML or opening.startswith("<?xml"):
        raise Unreadable(
            "The file is a web page, or XML other than camt.053 or an OPERA journal, whatever "
            "its name says. Open it in Excel and save it as XLSX or CSV."
        )
    elif found is not Format.TEXT:
        raise Unreadable(f"The file is {found.value}, not a table. Export the list as CSV or XLSX.")
    elif extension(name) == ".xlsx":
        raise Unreadable(
            "The name ends in .xlsx, but the file is not a workbook. "
            "Export it again or, if it is a text export, rename it to end in .csv."
        )
    else:
        # This includes the tab-separated text that many systems export under the name .xls.
        tables = delimited.read(content)
    if not tables:
        raise Unreadable("The file has no rows. Check the export's dates and filters.")
    return tables


def may_hold_table(name: str, content: bytes) -> bool:
    """Whether read_tables is worth trying. It is quick, and never raises.

    A faulty file with a table's name passes, so that its refusal speaks of tables.
    """
    named = extension(name) in _ALWAYS_TABLES
    try:
        found = identify(content)
    except Unreadable:
        return named
    opening = opening_of(content)
    if _isolated_reader(found, opening):
        return True
    if found is Format.TEXT:
        return named or delimited.has_rows_under_a_header(opening)
    return named and found is Format.HTML


def _isolated_reader(found: Format, opening: str) -> str | None:
    if found is Format.TEXT and (kind := kind_of(opening)):
        return kind.value
    return _READERS.get(found)
