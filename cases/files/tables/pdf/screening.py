"""Pick out the pages that may hold a table. PDFium does this far quicker than pdfplumber reads."""

import re
from contextlib import closing
from typing import Any

from cases.files.documents.pdf import has_scanners_text, open_pdf
from cases.files.errors import Unreadable

_LINE = re.compile(r"[^\r\n]+")
_SPACES = re.compile(r"(?<=\S) +(?=\S)")
_NUMBER = re.compile(r"\d[.,]\d\d|(?<!\d)(?!(?:19|20)\d\d\b)\d{3}")
_DECIMALS = re.compile(r"\d[.,]\d\d")
# In widths of a digit. A space is never wider than one, even in a typewriter's face.
_COLUMN_GAP = 1.1
_MOST_FOOTER_LINES = 3


def likely_pages(content: bytes) -> list[int]:
    """The position of each page where a number stands in a line of several columns."""
    with closing(open_pdf(content)) as pdf:
        pages = []
        for position in range(len(pdf)):
            with closing(pdf[position]) as page:
                pages.append(_tabular_lines(page.get_textpage(), page.get_rotation()))
    # A footer in three parts has columns too, but it comes back on every page.
    footers = set(pages[1]).intersection(*pages[2:]) if len(pages) > 2 else set()
    return [
        position
        for position, lines in enumerate(pages)
        if len(lines) > _MOST_FOOTER_LINES or not footers.issuperset(lines)
    ]


def refuse_scans(content: bytes, positions: list[int]) -> None:
    """Nobody checks an import's rows against a picture, so none may come from a scanner's OCR."""
    with closing(open_pdf(content)) as pdf:
        if any(has_scanners_text(pdf[position]) for position in positions):
            raise Unreadable(
                "The PDF is a scan, whose figures may have been misread. Ask for the list as "
                "CSV or XLSX, or add the scan on the page of the case that it is about."
            )


def _tabular_lines(page: Any, rotation: int) -> list[str]:
    """Each is without its short numbers, one of which may be the page's."""
    text = page.get_text_range()
    return [
        re.sub(r"(?<![\d.,])\d{1,3}(?![\d.,])", "", line[0])
        for line in _LINE.finditer(text)
        if (number := _NUMBER.search(text, *line.span()))
        and (rotation or _is_mostly_figures(line[0]) or _gaps(page, line, number.start()) >= 2)
    ]


def _is_mostly_figures(line: str) -> bool:
    """True of a row whose cells are too full to leave gaps, and of an amount alone."""
    words = line.split()
    figures = sum(1 for word in words if any(map(str.isdigit, word)))
    return 2 * figures >= len(words) and bool(_DECIMALS.search(line))


def _gaps(page: Any, line: re.Match[str], digit: int) -> int:
    def edges(position: int) -> tuple[float, float]:
        left, _, right, _ = page.get_charbox(min(position, last), loose=True)
        return left, right

    last = page.count_chars() - 1
    left, right = edges(digit)
    return sum(
        abs(edges(gap.end())[0] - edges(gap.start() - 1)[1]) > _COLUMN_GAP * (right - left)
        for gap in _SPACES.finditer(line.string, *line.span())
    )
