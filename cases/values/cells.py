"""Cells whose type a workbook has already settled."""


class WorkbookNumber(str):
    """A workbook's own number, with a decimal point and no grouping. No notation applies to it."""

    __slots__ = ()


class WorkbookDate(str):
    """A workbook's own date, as ISO 8601. No day-and-month order applies to it."""

    __slots__ = ()
