"""The letter and its evidence as A4 pages. The same content always gives the same bytes."""

import json
import unicodedata
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files
from io import BytesIO

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    Flowable,
    HRFlowable,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from recovery.demands.letters.content import Content

_REGULAR, _MEDIUM = "Roboto-Regular", "Roboto-Medium"
_INK, _MUTED, _LINE, _ACCENT = map(HexColor, ("#1b2430", "#5b6675", "#c5ccd5", "#1a6460"))
_MARGIN, _FRAME_PADDING = 22 * mm, 6
_WIDTH = A4[0] - 2 * _MARGIN

_BODY = ParagraphStyle(
    "body", fontName=_REGULAR, fontSize=10, leading=14.5, textColor=_INK, spaceAfter=8
)
_SENDER = _BODY.clone("sender", fontName=_MEDIUM, fontSize=16, leading=20, spaceAfter=2)
_SUBJECT = _BODY.clone("subject", fontName=_MEDIUM, fontSize=11.5, spaceBefore=14, spaceAfter=10)
_HEADING = _BODY.clone("heading", fontName=_MEDIUM, spaceBefore=12, spaceAfter=4)
_CELL = _BODY.clone("cell", fontSize=8.5, leading=11.5, spaceAfter=0)
_LABEL = _CELL.clone("label", textColor=_MUTED)
_TOTAL = _CELL.clone("total", fontName=_MEDIUM, fontSize=10, leading=13, alignment=TA_RIGHT)
_CLAUSE = _BODY.clone("clause", fontSize=9.5, leading=13, spaceAfter=5)

_FLUSH = [
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (-1, 0), (-1, -1), 0),
]


def letter_pdf(content: Content) -> bytes:
    closing = [_text(paragraph) for paragraph in content.closing]
    story = [
        *_letterhead(content),
        _text(content.subject, _SUBJECT),
        *map(_text, content.opening),
        _bookings(content),
        *_grounds(content),
        Spacer(0, 6),
        *closing[:-3],
        KeepTogether(closing[-3:]),  # a signature never stands alone on a page
    ]
    return _build(content, content.subject, story)


def evidence_pdf(content: Content) -> bytes:
    title = f"Evidence enclosed with {content.reference}"
    story = [*_letterhead(content), _text(title, _SUBJECT)]
    for exhibit in content.exhibits:
        records = Table(
            [[_text(label, _LABEL), _text(value, _CELL)] for label, value in exhibit.records],
            colWidths=[50 * mm, _WIDTH - 50 * mm],
            style=[*_FLUSH, ("LINEABOVE", (0, 0), (-1, -1), 0.25, _LINE)],
            splitInRow=True,
        )
        story.append(KeepTogether([_text(exhibit.heading, _HEADING), records]))
    return _build(content, title, story)


def unprintable(content: Content) -> list[str]:
    """The characters that the typeface lacks. Each prints as its code, with a note saying so."""
    text = _tidy(json.dumps(content.to_json(), ensure_ascii=False))
    return [character for character in dict.fromkeys(text) if not _prints(character)]


@cache
def _typeface() -> frozenset[int]:
    """Registers the fonts, and returns the code points that both can draw."""
    folder = files("font_roboto") / "files"
    fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (_REGULAR, _MEDIUM)]
    for font in fonts:
        registerFont(font)
    return frozenset.intersection(*(frozenset(font.face.charToGlyph) for font in fonts))


def _prints(character: str) -> bool:
    return character.isspace() or (character.isprintable() and ord(character) in _typeface())


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _text(text: str, style: ParagraphStyle = _BODY) -> Paragraph:
    """A paragraph takes markup, so all text goes through here."""
    _typeface()
    shown = "".join(each if _prints(each) else f"[U+{ord(each):04X}]" for each in _tidy(text))
    return Paragraph("<br/>".join(escape(shown, quote=False).splitlines()), style)


def _to_the_right(style: ParagraphStyle) -> ParagraphStyle:
    return style.clone(f"{style.name}-right", alignment=TA_RIGHT)


def _letterhead(content: Content) -> Iterator[Flowable]:
    yield _text(content.sender, _SENDER)
    yield _text(content.letterhead, _LABEL)
    yield HRFlowable(width="100%", thickness=1, color=_ACCENT, spaceBefore=6, spaceAfter=14)
    details = f"{content.dated}\nOur reference: {content.reference}"
    yield Table([[_text(content.recipient), _text(details, _to_the_right(_BODY))]], style=_FLUSH)


def _bookings(content: Content) -> Table:
    def cells(row: list[str], style: ParagraphStyle) -> list[Paragraph]:
        figure = _to_the_right(style)
        return [
            _text(cell, figure if position >= content.figures_from else style)
            for position, cell in enumerate(row)
        ]

    shares = [{"Guest": 1.6, "Unaccounted for": 1.3}.get(name, 1) for name in content.columns]
    return Table(
        [
            cells(content.columns, _LABEL),
            *(cells(row, _CELL) for row in content.rows),
            [_text(f"Total {content.total}", _TOTAL)],
        ],
        colWidths=[_WIDTH * share / sum(shares) for share in shares],
        repeatRows=1,
        style=[
            *_FLUSH,
            ("SPAN", (0, -1), (-1, -1)),
            ("RIGHTPADDING", (0, -1), (-1, -1), 0),
            ("LINEBELOW", (0, 0), (-1, -3), 0.25, _LINE),
            ("LINEABOVE", (0, -1), (-1, -1), 0.75, _INK),
            ("NOSPLIT", (0, -2), (-1, -1)),
        ],
    )


def _grounds(content: Content) -> Iterator[Flowable]:
    for position, (label, text) in enumerate(content.grounds):
        heading = [] if position else [_text(content.grounds_heading, _HEADING)]
        yield KeepTogether([*heading, _text(label, _LABEL), _text(text, _CLAUSE)])


def _build(content: Content, title: str, story: list[Flowable]) -> bytes:
    def footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont(_REGULAR, 8)
        canvas.setFillColor(_MUTED)
        canvas.drawString(_MARGIN, 12 * mm, content.reference)
        canvas.drawRightString(A4[0] - _MARGIN, 12 * mm, f"Page {document.page}")

    if unprintable(content):
        note = "A character that this typeface cannot print is shown as its Unicode number, [U+…]."
        story = [*story, Spacer(0, 8), _text(note, _LABEL)]
    output, side = BytesIO(), _MARGIN - _FRAME_PADDING
    SimpleDocTemplate(
        output,
        pagesize=A4,
        leftMargin=side,
        rightMargin=side,
        topMargin=18 * mm,
        bottomMargin=20 * mm,
        title=title,
        author=content.sender,
        lang="en-GB",
        invariant=True,
    ).build(story, onFirstPage=footer, onLaterPages=footer)
    return output.getvalue()
