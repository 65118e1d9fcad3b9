"""Read a file as tables of text."""

from cases.files.tables.files import may_hold_table, read_tables
from cases.files.tables.table import Row, Table

__all__ = ["Row", "Table", "may_hold_table", "read_tables"]
