import io

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.tables import read_tables
from cases.files.tables.pdf import document, screening
from tests.support.documents import SCANNED_PAGE, make_pdf

HEADER = ["Booking", "Guest name", "Paid on", "Amount"]
TITLE = "Heron Travel, credits for March"
LONG_NAME = "Maximiliana Featherstonehaugh of the Upper Valley Walking Club"
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
RULES = ("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")
BODY = ParagraphStyle("body", fontSize=10, leading=12)


def refunds(count):
    return [[f"HT-{7000 + n}", "Ann Lee", "04/03/2026", f"{n + 1},240.50"] for n in range(count)]


def printed(*blocks, style=(), repeat=1, widths=(80, 140, 80, 90)):
    """Each block is a paragraph's text, or a table's rows."""

    def footer(canvas, _):
        canvas.drawString(105, 40, "Heron Travel")
        canvas.drawString(320, 40, "05/03/2026")
        canvas.drawString(420, 40, f"Page {canvas.getPageNumber()}")
        canvas.drawString(105, 25, "Registered in Leeds, capital 50,000.00 GBP")

    def flowable(block):
        if isinstance(block, str):
            return Paragraph(block, BODY)
        cells = [[Paragraph(c, BODY) if c == LONG_NAME else c for c in row] for row in block]
        return Table(cells, widths[: len(block[0])], repeatRows=repeat, style=list(style))

    buffer = io.BytesIO()
    story = [part for block in blocks for part in (flowable(block), Spacer(1, 14))]
    SimpleDocTemplate(buffer).build(story, onFirstPage=footer, onLaterPages=footer)
    return buffer.getvalue()


def typed(*lines):
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    text = canvas.beginText(40, 740)
    text.setFont("Courier", 9)
    text.textLines(list(lines), trim=0)
    canvas.drawText(text)
    canvas.save()
    return buffer.getvalue()


def grid(table):
    assert [row.cells for row in table.rows if row.error] == []
    return [list(table.columns), *(list(row.cells) for row in table.rows)]


def test_a_pdf_gives_its_table_and_the_lines_above_it():
    rows = [HEADER, *refunds(2)]
    (table,) = read_tables("advice.pdf", printed(TITLE, rows, "Thank you for your custom."))
    assert (grid(table), table.title_lines) == (rows, (TITLE,))


@pytest.mark.parametrize("rules", [[], [GRID], [RULES]])
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_and_headings_are_rejoined(rules, alignment):
    rows = refunds(4)
    for row in rows[0], rows[2], rows[3]:
        row[1] = LONG_NAME
    header = ["Booking\nnumber", "Guest", "Paid on", "Amount\nrefunded"]
    style = [*rules, ("VALIGN", (0, 0), (-1, -1), alignment)]
    (table,) = document.read(printed(TITLE, [header, *rows], style=style))
    assert grid(table) == [["Booking number", "Guest", "Paid on", "Amount refunded"], *rows]


@pytest.mark.parametrize(("repeat", "style"), [(1, []), (0, []), (1, [GRID])])
def test_a_table_runs_over_pages_without_their_footers(repeat, style):
    rows = [HEADER, *refunds(80), ["Total", "", "", "9,999.00"]]
    (table,) = document.read(printed(TITLE, rows, style=style, repeat=repeat))
    assert grid(table) == rows


@pytest.mark.parametrize("heading", ["LEFT", "CENTER", "RIGHT"])
@pytest.mark.parametrize("figures", ["LEFT", "RIGHT"])
def test_figures_stay_under_their_heading_however_each_is_aligned(heading, figures):
    if (heading, figures) == ("RIGHT", "LEFT"):
        figures = "CENTER"
    rows = [["Booking", "Guest", "Debit", "Credit"], ["HT-1", "Ann", "5.00", ""]]
    rows.append(["HT-2", "Bo", "", "7.00"])
    style = [("ALIGN", (2, 0), (-1, 0), heading), ("ALIGN", (2, 1), (-1, -1), figures)]
    (table,) = document.read(printed(rows, style=style, widths=(80, 80, 120, 120)))
    assert grid(table) == rows


def test_typewritten_columns_are_read():
    (table,) = document.read(
        typed(
            "Gutschriften",
            "Buchung   Gast            Datum            Betrag",
            "-------------------------------------------------",
            "HT-7001   Jörg Maria Lenz 04.03.2026   1.240,50 €",
            "          und Familie",
            "HT-7002   Bo Wu           05.03.2026      88,20 €",
            "Summe aller Gutschriften: 1.328,70 €",
        )
    )
    assert table.title_lines == ("Gutschriften",)
    assert grid(table)[1:] == [
        ["HT-7001", "Jörg Maria Lenz und Familie", "04.03.2026", "1.240,50 €"],
        ["HT-7002", "Bo Wu", "05.03.2026", "88,20 €"],
        ["Summe aller Gutschriften:", "", "", "1.328,70 €"],
    ]


@pytest.mark.parametrize("position", [1, 2, 3])
def test_a_line_that_cannot_be_placed_is_a_row_with_an_error(position):
    rows = [HEADER, *refunds(2)]
    rows.insert(position, ["HT-7009 was set off against an earlier invoice for 75.00", "", "", ""])
    (table,) = document.read(printed(rows))
    assert [row.number for row in table.rows if row.error] == [position + 1]
    assert len(table.rows) == 3


@pytest.mark.parametrize("amount", ["", "pending"])
def test_a_last_row_without_an_amount_is_kept(amount):
    rows = [HEADER, *refunds(2), ["HT-7009", "Bo Wu", "05/03/2026", amount]]
    assert grid(*document.read(printed(rows))) == rows


def test_whole_amounts_count_under_a_heading_for_money():
    rows = [HEADER, ["HT-1", "Aiko", "2026-03-04", "12400"], ["HT-2", "Ren", "2026-03-05", "900"]]
    assert grid(*document.read(printed(rows))) == rows


def test_a_paragraph_under_the_table_gives_no_rows():
    rows = [HEADER, *refunds(2)]
    terms = "A fee of 25.00 EUR is due on each refund, as our agreement sets out. " * 6
    assert grid(*document.read(printed(rows, terms))) == rows


def test_rules_part_cells_that_are_too_full_to_leave_gaps():
    rows = [HEADER, *refunds(2)]
    style = [GRID, ("LEFTPADDING", (0, 0), (-1, -1), 1)]
    assert grid(*document.read(printed(rows, style=style, widths=(43, 57, 53, 45)))) == rows


def test_headings_may_be_in_any_language():
    rows = [["Varaus", "Vieras", "Maksettu", "Summa"], *refunds(2)]
    assert grid(*document.read(printed(rows))) == rows


def test_each_header_begins_a_table():
    first = [HEADER, *refunds(2)]
    second = [["Invoice", "Date", "Commission"], ["IN-901", "04/03/2026", "12.00"]]
    tables = document.read(printed(TITLE, first, "Charges", second))
    assert [grid(table) for table in tables] == [first, second]
    assert tables[1].title_lines == (TITLE, "Charges")


@pytest.mark.parametrize(
    "content",
    [
        make_pdf("Dear Sir,\nWe refunded 120.00 EUR on 4 March.\n120.00"),
        make_pdf(SCANNED_PAGE),
        printed([["Item", "Amount"], ["Refund", "120.00"], ["Fee", "12.00"]]),
        printed([["Clause", "Subject", "Page"], ["4.10", "Refunds", "7"], ["4.11", "Fees", "8"]]),
        printed([["Booking type", "Commission", "Days"], ["Prepaid", "12.50%", "14"]]),
        printed([["Guest:", "Ann Lee", "Hotel:", "Quay"], ["Paid:", "120.00", "Fee:", "12.00"]]),
    ],
    ids=["letter", "scan", "two columns", "contents", "rates", "form"],
)
def test_a_pdf_without_a_table_says_so(content):
    with pytest.raises(Unreadable, match="no table"):
        document.read(content)


def test_prose_is_never_laid_out():
    clause = "4.10 The agent keeps 25.00 EUR of each refund, and pays on the rest in 14 days. " * 9
    assert screening.likely_pages(printed(*[clause] * 24)) == []
    with pytest.raises(Unreadable, match="no table"):
        read_tables("terms.pdf", make_pdf(clause))


def test_a_table_past_the_page_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_PAGES", 1)
    with pytest.raises(Unreadable, match="more than 1 pages of tables"):
        document.read(printed([HEADER, *refunds(50)]))


def test_a_locked_pdf_is_not_said_to_lack_a_table():
    with pytest.raises(Unreadable, match="password"):
        document.read(make_pdf("Credits", password="x"))


def test_amounts_may_be_spread_over_two_columns():
    rows = [["Item", "Number", "Payable", "Deducted"]]
    rows += [["Invoice", f"FA-{n}", "671.80", ""] for n in (1, 2)]
    rows += [["Credit note", f"AV-{n}", "", "579.40"] for n in (1, 2)]

    [table] = read_tables("advice.pdf", printed(rows))

    assert grid(table) == rows
