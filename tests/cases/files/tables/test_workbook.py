import io
from decimal import Decimal
from zipfile import ZipFile

import pytest
import xlsxwriter

from cases.files.errors import Unreadable
from cases.files.tables import read_tables, workbook
from cases.files.tables.number_formats import FRACTION, unit_of
from cases.values import NeedsAnswer, parse_money, parse_percentages
from ladder.money import Money
from tests.support.documents import make_xlsx, make_zip

ROWS = [["Booking", "Amount"], ["HT-7001", "1.50"], ["HT-7002", "2.75"]]


def built(write, **options):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, options) as book:
        write(book, book.add_worksheet())
    return buffer.getvalue()


def formatted(*cells):
    """A column of (value, number format)."""

    def write(book, sheet):
        sheet.write(0, 0, "Amount")
        for row, (value, code) in enumerate(cells, start=1):
            result = [7] if value == "=7" else []
            sheet.write(row, 0, value, book.add_format({"num_format": code}), *result)

    (table,) = read_tables("a.xlsx", built(write))
    return table.column("Amount")


def cells(table):
    return [list(row.cells) for row in table.rows]


@pytest.mark.parametrize(
    ("code", "unit"),
    [
        ("[$€-407] #,##0.00", "€"),
        ('"£"#,##0.00;[Red]-"£"#,##0.00', "£"),
        (r'_-* #,##0.00\ "zł"_-;\-* #,##0.00', "zł"),
        (r"#,##0.00\ \C\H\F", "CHF"),
        (r"#,##0.00\ [$USD]", "USD"),
        ("$#,##0_);($#,##0)", "$"),
        ("0.0%", FRACTION),
        ('0" %"', "%"),
        (r"_-* #,##0.00\ _€_-", ""),
        ("[$-409]#,##0.00", ""),
        ('0 "nights"', ""),
        (r'd\ mmmm\ yyyy\ "r."', ""),
    ],
)
def test_a_number_format_shows_its_unit(code, unit):
    assert unit_of(code) == unit


def test_a_formats_currency_counts_as_written_in_the_cell():
    column = formatted((5, '"£"0'), (5, "[$€-2] 0"), (5, "0.00"), ("=7", '"£"0'), ("6", '"£"0'))
    assert parse_money(column, default_currency="EUR").values == [
        Money(500, "GBP"),
        Money(500, "EUR"),
        Money(500, "EUR"),
        Money(700, "GBP"),
        Money(600, "EUR"),
    ]
    assert "disagrees" in parse_money(column, currencies=["EUR"] * 5).errors[0]


def test_a_dollar_sign_in_a_format_is_asked_about():
    with pytest.raises(NeedsAnswer):
        parse_money(formatted((5, '"$"0.00')))


def test_a_formatted_percentage_needs_no_question():
    column = formatted((0.15, 9), (0.005, "0.0%"), (1, '0"%"'))
    assert parse_percentages(column).values == [15, Decimal("0.5"), 1]
    assert len(parse_money(column, default_currency="EUR").errors) == 3


def test_a_value_merged_down_stands_in_each_row():
    def write(_, sheet):
        sheet.write_row("B2", ["Booking", "Paid"])
        sheet.write_column("B3", ["HT-1", "HT-2", "HT-3"])
        sheet.merge_range("C3:C4", "2026-03-04")
        sheet.merge_range("B6:B7", "HT-4")

    (table,) = workbook.read(built(write))
    day = "2026-03-04"
    assert cells(table) == [["HT-1", day], ["HT-2", day], ["HT-3", ""], ["HT-4", ""]]


def test_a_title_merged_across_is_never_the_header():
    def write(_, sheet):
        sheet.merge_range("A1:B2", "Refund amount by booking")
        sheet.write_row("A3", ROWS[1])

    (table,) = workbook.read(built(write))
    assert (table.header_row, cells(table)) == (None, [ROWS[1]])
    assert table.title_lines == ("Refund amount by booking",)


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize("place", ["P1048576", "XFD9"])
def test_a_stray_space_far_from_the_table_is_ignored(place, inline):
    def write(_, sheet):
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.write(place, " ")

    (table,) = read_tables("a.xlsx", built(write, constant_memory=inline))
    assert cells(table) == ROWS[1:]


def test_a_stray_value_far_from_the_table_is_named():
    with pytest.raises(Unreadable, match="P1048576"):
        workbook.read(make_xlsx([*ROWS, [lambda sheet, *_: sheet.write("P1048576", "x")]]))


def test_a_workbook_needs_no_xl_folder():
    with ZipFile(io.BytesIO(make_xlsx(ROWS))) as source:
        parts = {
            n.removeprefix("xl/"): source.read(n).replace(b"xl/", b"") for n in source.namelist()
        }
    (table,) = read_tables("a.xlsx", make_zip(parts))
    assert cells(table) == ROWS[1:]
