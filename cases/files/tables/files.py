"""Choose the reader for a table file."""

from cases.files import limits
from cases.files.entries import check_size, extension
from cases.files.errors import Unreadable
from cases.files.formats import Format, identify
from cases.files.isolation import run_isolated
from cases.files.tables import delimited
from cases.files.tables.table import Table

TABLE_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xls")


def read_tables(name: str, content: bytes) -> list[Table]:
    """One table for each sheet with anything on it. Raises Unreadable rather than give none."""
    check_size(len(content))
    found = identify(content)
    tables: list[Table]
    if found is Format.WORKBOOK:
        tables = run_isolated(
            "cases.files.tables.workbook:read", content, seconds=limits.MAX_WORKBOOK_SECONDS
        )
    elif found is Format.HTML or content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<?xml"):
        raise Unreadable(
            "The file is a web page or XML, whatever its name says. "
            "Open it in Excel and save it as XLSX or CSV."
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
