"""The pages of a PDF: their text, and whether they are scans."""

import re
import sys
from collections.abc import Iterator
from ctypes import c_uint
from functools import partial
from math import prod, sqrt
from typing import TYPE_CHECKING

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from cases.files import limits
from cases.files.documents import strikes
from cases.files.documents.columns import Word, as_text, is_stored_across, passages
from cases.files.documents.content import (
    RAISED,
    STAMP_WORDS,
    Page,
    check_length,
    with_superscripts_apart,
)
from cases.files.documents.strikes import Box
from cases.files.documents.unseen import PIXELS_IN_A_POINT, is_ornament, is_white
from cases.files.errors import Unreadable
from cases.files.formats import PASSWORD_REFUSAL

if TYPE_CHECKING:
    from PIL.Image import Image

# PDFium puts one of these marks for a hyphen that ended a line, and runs the two lines together.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_BLANKS = re.compile(r"(?<!\S)\0+ |\0")
# Shares of the page. A logo or a signature takes less than a pasted screenshot.
_LEAST_PICTURE = 0.15
_LEAST_SCAN = 0.5
_LETTERHEAD = 0.25
_MARGIN = 0.06
# A page with this many shapes and no text has its letters drawn as outlines.
_LEAST_OUTLINES = 20
_OPAQUE = 250
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LARGEST_SUPERSCRIPT = 0.85  # of the size of the digit before it
_SEARCHED_FOR_WHITE_TEXT_AT = 2_000_000  # pixels
_MOST_NESTED_FORMS = 15


def read(content: bytes) -> list[Page]:
    pdf = open_pdf(content)
    pages: list[Page] = []
    for index in range(len(pdf)):
        marks = _strike_out_marks(pdf, index)
        page = _page_with_form_values(pdf, index)
        pages.append(_read_page(page, marks))
        check_length(sum(len(each.text) for each in pages))
        page.close()
    return pages


def draw(content: bytes, number: int, pixels: int) -> "Image":
    """A page as a reader sees it, in this many pixels."""
    page = open_pdf(content)[number - 1]
    picture: Image = page.render(sqrt(pixels / prod(page.get_size()))).to_pil()
    return picture


def open_pdf(content: bytes) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as fault:
        if fault.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable(PASSWORD_REFUSAL) from fault
        raise
    if len(pdf) > limits.MAX_PAGES:
        raise Unreadable(
            f"The PDF has more than {limits.MAX_PAGES:,} pages. Upload only the pages that matter."
        )
    pdf.init_forms()
    return pdf


def has_scanners_text(page: pdfium.PdfPage) -> bool:
    """A scanner makes its own reading invisible, or lays the picture over it."""
    seen = hidden = 0
    pictures = []
    for item in page.get_objects(max_depth=_MOST_NESTED_FORMS):
        if item.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(_box_on_page(item))
            if _share(page, pictures[-1:]) >= _LEAST_SCAN and seen and _is_opaque(item):
                seen, hidden = 0, hidden + seen
        elif item.type == pdfium.raw.FPDF_PAGEOBJ_TEXT:
            mode = pdfium.raw.FPDFTextObj_GetTextRenderMode(item)
            is_hidden = mode == pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
            seen, hidden = seen + (not is_hidden), hidden + is_hidden
    return hidden > seen and _share(page, pictures) >= _LEAST_PICTURE


def _page_with_form_values(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """What was typed into a form joins the text layer once the page is flattened and reloaded."""
    if pdf.formenv:
        page = pdf[index]
        pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
        page.close()
    return pdf[index]


def _strike_out_marks(pdf: pdfium.PdfDocument, index: int) -> list[Box]:
    """What a reviewer has struck out. Each mark has a box for each line that it covers."""
    page, raw = pdf[index], pdfium.raw
    boxes = []
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        mark, corners = raw.FPDFPage_GetAnnot(page, number), raw.FS_QUADPOINTSF()
        is_shown = not raw.FPDFAnnot_GetFlags(mark) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if is_shown and raw.FPDFAnnot_GetSubtype(mark) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(mark)):
                raw.FPDFAnnot_GetAttachmentPoints(mark, line, corners)
                xs, ys = ([getattr(corners, f"{axis}{n}") for n in "1234"] for axis in "xy")
                boxes.append((min(xs), min(ys), max(xs), max(ys)))
        raw.FPDFPage_CloseAnnot(mark)
    page.close()
    return boxes


def _read_page(page: pdfium.PdfPage, marks: list[Box]) -> Page:
    layer = page.get_textpage()
    check_length(layer.count_chars())
    text = _letters(layer)
    pictures = list(map(_box_on_page, _objects(page, pdfium.raw.FPDF_PAGEOBJ_IMAGE)))
    if not text.strip():
        shapes = len(_objects(page, pdfium.raw.FPDF_PAGEOBJ_PATH))
        return Page(is_scan=bool(pictures) or shapes >= _LEAST_OUTLINES)
    words = list(_words(layer, text))
    drawn = map(_box_on_page, _objects(page, pdfium.raw.FPDF_PAGEOBJ_PATH))
    if struck := strikes.through(words, drawn, marks):
        text = _blanked(layer, text, struck)
        words = list(_words(layer, text))
    if unseen := _white_on_white(page, layer, text):
        text = "".join("\0" if at in unseen else letter for at, letter in enumerate(text))
        words = list(_words(layer, text))
    if not page.get_rotation() and len(found := passages(words, is_stored_across)) > 1:
        text = as_text(found)
    text = _as_written(text)
    if _share(page, pictures) >= _LEAST_PICTURE and has_scanners_text(page):
        return Page(text, is_scan=True, has_text_layer=True)
    pasted = [box for box in pictures if not _is_letter_paper(page, box, words)]
    if _share(page, pasted if len(words) > STAMP_WORDS else pictures) >= _LEAST_PICTURE:
        return Page(text, is_scan=True)
    return Page(text, has_unread_picture=not all(map(_is_ornament, pasted)))


def _letters(layer: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's characters. In its own text, an emoji shifts all that follows."""
    codes = (pdfium.raw.FPDFText_GetUnicode(layer.raw, at) for at in range(layer.count_chars()))
    text = "".join(chr(code) if code <= sys.maxunicode else "\0" for code in codes)
    size = partial(pdfium.raw.FPDFText_GetFontSize, layer.raw)

    def as_set(digit: re.Match[str]) -> str:
        is_small = size(digit.start()) < _LARGEST_SUPERSCRIPT * size(digit.start() - 1)
        return _SUPERSCRIPTS[int(digit[0])] if is_small else digit[0]

    return re.sub(r"(?<=\d)\d", as_set, text)


def _as_written(letters: str) -> str:
    """Without what was blanked, and with the two halves of an emoji joined."""
    text = _BLANKS.sub("", letters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    raised = rf"(?<=\d)[{_SUPERSCRIPTS}]"
    return with_superscripts_apart(
        re.sub(raised, lambda digit: f"{RAISED}{_SUPERSCRIPTS.index(digit[0])}", text)
    )


def _white_on_white(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, text: str) -> set[int]:
    """The places of the letters of white words that leave no mark when the page is drawn."""
    white = [word.span() for word in _WORD.finditer(text) if _is_in_white(layer, word.start())]
    if not white:
        return set()
    drawn = page.render(sqrt(_SEARCHED_FOR_WHITE_TEXT_AT / prod(page.get_size())))
    grey, place = drawn.to_pil().convert("L"), drawn.get_posconv(page).to_bitmap

    def is_blank(position: int) -> bool:
        left, bottom, right, top = layer.get_charbox(position)
        xs, ys = map(sorted, zip(place(left, bottom), place(right, top), strict=True))
        return is_white(grey.crop((xs[0], ys[0], xs[1] + 1, ys[1] + 1)).tobytes())

    return {at for span in white if all(map(is_blank, range(*span))) for at in range(*span)}


def _is_in_white(layer: pdfium.PdfTextPage, position: int) -> bool:
    colour = [c_uint() for _ in "rgba"]
    pdfium.raw.FPDFText_GetFillColor(layer.raw, position, *colour)
    return is_white([each.value for each in colour[:3]])


def _words(layer: pdfium.PdfTextPage, text: str) -> Iterator[Word]:
    for word in _WORD.finditer(text):
        left, bottom, _, top = _letter_box(layer, word.start())
        yield Word(word[0], left, -top, _letter_box(layer, word.end() - 1)[2], -bottom)


def _letter_box(layer: pdfium.PdfTextPage, position: int) -> Box:
    box: Box = layer.get_charbox(position, loose=True)
    return box


def _blanked(layer: pdfium.PdfTextPage, text: str, struck: dict[int, list[Box]]) -> str:
    """Struck letters keep their places, which the search for columns needs."""
    letters = list(text)
    for number, word in enumerate(_WORD.finditer(text)):
        for position in range(*word.span()) if number in struck else ():
            left, _, right, _ = _letter_box(layer, position)
            if any(line[0] <= (left + right) / 2 <= line[2] for line in struck[number]):
                letters[position] = "\0"
    return "".join(letters)


def _objects(page: pdfium.PdfPage, kind: int) -> list[pdfium.PdfObject]:
    return list(page.get_objects(filter=[kind], max_depth=_MOST_NESTED_FORMS))


def _box_on_page(item: pdfium.PdfObject) -> Box:
    """PDFium measures what is inside a form in that form's own units."""
    box: Box = item.get_bounds()
    while item := item.container:
        box = item.get_matrix().on_rect(*box)
    return box


def _is_opaque(picture: pdfium.PdfImage) -> bool:
    """A watermark lies over the text too, but lets it through."""
    drawn = picture.get_bitmap(render=True, scale_to_original=False).to_pil().convert("RGBA")
    return bool(drawn.getchannel("A").reduce(max(drawn.size)).getpixel((0, 0)) >= _OPAQUE)


def _share(page: pdfium.PdfPage, boxes: list[Box]) -> float:
    width, height = page.get_size()
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / (width * height))


def _is_ornament(box: Box) -> bool:
    left, bottom, right, top = (side * PIXELS_IN_A_POINT for side in box)
    return is_ornament(right - left, top - bottom)


def _is_letter_paper(page: pdfium.PdfPage, box: Box, words: list[Word]) -> bool:
    """A banner in the margin at the head or the foot, or what has more on it than a stamp."""
    left, bottom, right, top = box
    height = page.get_height()
    nearest, furthest = min(bottom, height - top), min(top, height - bottom)
    if nearest < _MARGIN * height and furthest < _LETTERHEAD * height:
        return True
    over = sum(left <= word.left <= right and bottom <= -word.middle <= top for word in words)
    return over > STAMP_WORDS
