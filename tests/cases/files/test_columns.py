import io
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from cases.files.documents import read_document

CLAUSES = [
    "1. The Operator sends each refund on to the traveller no later than ten days after the "
    "money reaches its account, by the means with which the traveller paid.",
    "2. Nothing is earned on a stay that does not take place, and what was kept back in advance "
    "goes to the traveller with the rest of the refund.",
    "3. A complaint about a refund is out of time unless it is made in writing before sixty days "
    "have passed since the day on which the money was sent.",
]


def page_of(cells):
    """Each cell is a left edge, a line and a text, and is stored in that order."""
    canvas = Canvas(buffer := io.BytesIO())
    canvas.setFont("Helvetica", 9)
    for left, line, text in cells:
        canvas.drawString(left, 800 - 12 * line, text)
    canvas.save()
    return buffer.getvalue()


def words_read(cells):
    return read_document("a.pdf", page_of(cells)).text.split()


def words_of(cells):
    return " ".join(text for _, _, text in cells).split()


def column(text, left, first=2.0, width=34):
    return [(left, first + at, line) for at, line in enumerate(textwrap.wrap(text, width))]


def across(cells):
    return sorted(cells, key=lambda cell: (cell[1], cell[0]))


@pytest.mark.parametrize("lefts", [(40, 310), (40, 220, 400)], ids=["two", "three"])
@pytest.mark.parametrize("drop", [0, 0.4], ids=["level", "staggered"])
@pytest.mark.parametrize("stored", [across, list])
def test_columns_are_read_one_after_another_between_title_and_foot(lefts, drop, stored):
    title = (
        40,
        0,
        "Terms agreed between the Operator and the Hotel for every stay that is booked in the "
        "season, whoever takes the money",
    )
    body = [
        cell
        for at, (left, clause) in enumerate(zip(lefts, CLAUSES, strict=False))
        for cell in column(clause, left, 2 + at * drop)
    ]
    cells = [title, *body, (40, 12, title[2].replace("Terms agreed", "Signed"))]
    assert words_read(stored(cells)) == words_of(cells)


@pytest.mark.parametrize(
    "rows",
    [
        [("Guest paid", "500.00 EUR"), ("Authorised", "450.00 EUR"), ("Remitted", "450.00 EUR")]
        * 3,
        [("Amount paid by the guest", "five hundred euros, by card at the desk")] * 6,
        [("amount paid by the guest:", "five hundred euros by card")] * 6,
        [("refund to the guest", "1 May 2026", "500.00 EUR")] * 6,
    ],
    ids=["labels", "long labels", "small letters", "table"],
)
def test_labels_and_tables_keep_their_rows(rows):
    cells = [
        (40 + 190 * at, line, text) for line, row in enumerate(rows) for at, text in enumerate(row)
    ]
    assert words_read(cells) == words_of(cells)


def test_a_table_of_sentences_that_is_stored_cell_by_cell_keeps_its_rows():
    cells = [
        cell
        for row in range(3)
        for left, clause in ((40, CLAUSES[row]), (310, CLAUSES[row - 1]))
        for cell in column(clause, left, 7 * row)
    ]
    assert words_read(cells) == words_of(cells)
