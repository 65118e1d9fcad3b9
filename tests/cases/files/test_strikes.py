import io

import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from cases.files.documents import pdf

TEXT = "Pay within 14 days 30 days."
LEFT, RIGHT = (72 + stringWidth(TEXT[:end], "Helvetica", 12) for end in (11, 18))


def annotate(kind):
    corners = PDFArray([LEFT, 711, RIGHT, 711, LEFT, 697, RIGHT, 697])
    mark = {"Subtype": PDFName(kind), "Rect": PDFArray([LEFT, 697, RIGHT, 711])}
    return lambda page: page._addAnnotation(PDFDictionary(mark | {"QuadPoints": corners}))


def read(draw):
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    canvas.drawString(72, 700, TEXT)
    draw(canvas)
    canvas.save()
    return pdf.read(buffer.getvalue())[0].text


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: page.rect(LEFT, 703, RIGHT - LEFT, 0.6, stroke=0, fill=1),
        lambda page: page.line(LEFT, 703.5, RIGHT, 703.5),
        annotate("StrikeOut"),
    ],
    ids=["bar", "line", "annotation"],
)
def test_struck_words_are_left_out(draw):
    assert read(draw) == "Pay within 30 days."


def test_only_the_struck_letters_of_a_word_are_left_out():
    assert read(lambda page: page.line(LEFT, 703.5, LEFT + 6.6, 703.5)) == TEXT.replace("14", "4")


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: page.line(LEFT, 698.5, RIGHT, 698.5),
        lambda page: page.line(20, 703.5, 570, 703.5),
        lambda page: page.rect(LEFT, 697, RIGHT - LEFT, 14, stroke=0, fill=1),
        annotate("Highlight"),
    ],
    ids=["underline", "rule", "shading", "highlight"],
)
def test_other_marks_strike_nothing(draw):
    assert read(draw) == TEXT


def test_an_emoji_does_not_shift_the_strike_to_other_letters():
    glyphs = "1 beginbfchar <50> <D83DDE00> endbfchar"

    def draw(page):
        page.line(LEFT, 703.5, RIGHT, 703.5)
        font = page._doc.idToObject["F1"]
        font.ToUnicode = page._doc.Reference(PDFStream(content=glyphs))
        font.local_attributes = [*font.local_attributes, "ToUnicode"]

    assert read(draw) == "😀ay within 30 days."
