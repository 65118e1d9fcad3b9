"""Cells whose type a workbook has already settled."""

import sys
from typing import Self


class WorkbookNumber(str):
    """A workbook's own number, with a decimal point and no grouping. No notation applies to it."""

    __slots__ = ()


class NumberWithUnit(WorkbookNumber):
    """A number whose format shows a currency or "%". The text is the number shown: 15 for 15%.

    It compares and hashes as that text, so a cache of cells must have `unit` in its key.
    """

    __slots__ = ("unit",)
    unit: str

    def __new__(cls, number: str, unit: str) -> Self:
        cell = super().__new__(cls, number)
        cell.unit = sys.intern(unit)
        return cell

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str(self), self.unit)


class WorkbookDate(str):
    """A workbook's own date, as ISO 8601. No day-and-month order applies to it."""

    __slots__ = ()
