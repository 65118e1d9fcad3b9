"""Ask for a page's text. Each page is read once, in a process of its own."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cases.files import limits
from cases.files.documents.content import Page
from cases.files.documents.scans import tesseract
from cases.files.errors import Unreadable
from cases.files.isolation import run_isolated

NO_ENGINE = (
    "Scans and photos are read by the Tesseract OCR program, which is not installed. "
    "On Debian or Ubuntu: apt install tesseract-ocr. On macOS: brew install tesseract."
)


@dataclass(frozen=True)
class PageToRead:
    """`key` is the same for this page of these bytes, however they arrive."""

    key: str
    content: bytes = field(repr=False)
    number: int
    out_of: int
    page: Page


@dataclass(frozen=True)
class ReadPage:
    """`picture` is a JPEG of the page, upright. One that its scanner read has no `text`."""

    text: str
    picture: bytes


class Ocr:
    """It remembers for one piece of work. A subclass may keep pages for longer."""

    no_engine = NO_ENGINE

    def __init__(self, report: Callable[[str], object] = lambda progress: None) -> None:
        self.report = report
        self.seconds_spent = 0.0
        self._seen: dict[str, str | Unreadable] = {}

    def text_of(self, page: PageToRead) -> str:
        """Empty where nothing is legible. Raises Unreadable."""
        if page.key not in self._seen:
            started = time.monotonic()
            try:
                self._seen[page.key] = self.fetch(page)
            except Unreadable as fault:
                self._seen[page.key] = fault
            self.seconds_spent += time.monotonic() - started
        if isinstance(text := self._seen[page.key], Unreadable):
            raise text
        return page.page.text if page.page.has_text_layer else text

    def fetch(self, page: PageToRead) -> str:
        return "" if page.page.has_text_layer else self.read(page).text

    def miss_the_engine(self) -> None:
        """Called when a page goes unread for want of it."""

    def read(self, page: PageToRead) -> ReadPage:
        has_text = page.page.has_text_layer
        if not (has_text or tesseract.languages()):
            self.miss_the_engine()
            raise Unreadable(self.no_engine)
        self.report(f"Reading a scan: page {page.number} of {page.out_of}.")
        read: ReadPage = run_isolated(
            f"{__package__}.page:{'show' if has_text else 'read'}",
            page.content,
            page.number,
            seconds=limits.MAX_SCANNED_PAGE_SECONDS,
            memory=limits.MAX_SCANNED_PAGE_BYTES,
        )
        return read
