"""Make one text of a file's pages, with its scans read by OCR."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256

from cases.files import limits
from cases.files.documents.content import STAMP_WORDS, DocumentText, Page, Scan, checked_text
from cases.files.documents.scans.ocr import Ocr, PageToRead
from cases.files.documents.unseen import PICTURE_NOT_READ
from cases.files.errors import Unreadable
from cases.files.text import storable

ILLEGIBLE = (
    "No text could be made out. It may be blank, blurred or handwritten. "
    "Upload the original document or a sharper picture, if there is one."
)

# This mark stands for a hyphen that ended a line.
_BROKEN_WORD = re.compile(r"\b(\w+)[\x02\ufffe]\n?(\w+)")
_MARK = re.compile("[\x02\ufffe]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def join_pages(content: bytes, pages: Sequence[Page], ocr: Ocr) -> DocumentText:
    """Scans that cannot be read are a warning, unless the file has nothing else."""
    to_read = _scans_among(content, pages)
    read, fault = _read_scans(to_read, ocr)
    texts = [read.get(number) or page.text for number, page in enumerate(pages, 1)]
    unread = [each.number for each in to_read if not read.get(each.number)]
    if unread and all(
        len(text.split()) <= (STAMP_WORDS if number in unread else 0)
        for number, text in enumerate(texts, 1)
    ):
        raise Unreadable(fault)
    keys = {each.number: each.key for each in to_read if each.number in read}
    scans, start, texts = [], 0, _mended(texts)
    for number, text in enumerate(texts, 1):
        if number in keys:
            scans.append(Scan(keys[number], f"Page {number}", start, start + len(text)))
        start += len(text) + 1
    warnings = []
    if unread:
        warnings.append(f"Some pages are pictures, and were not read: {_listed(unread)}. {fault}")
    if pasted := [number for number, page in enumerate(pages, 1) if page.has_unread_picture]:
        warnings.append(f"{PICTURE_NOT_READ} See page {_listed(pasted)}.")
    text = checked_text("\n".join(texts), warnings)
    return DocumentText(text, warnings=tuple(warnings), scans=tuple(scans))


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


def _scans_among(content: bytes, pages: Sequence[Page]) -> list[PageToRead]:
    scanned = {number: page for number, page in enumerate(pages, 1) if page.is_scan}
    if len(scanned) > limits.MAX_SCANNED_PAGES:
        raise Unreadable(
            f"The file has more than {limits.MAX_SCANNED_PAGES} scanned pages. "
            "Upload only the pages that matter."
        )
    digest = sha256(content).hexdigest() if scanned else ""
    return [
        PageToRead(f"{digest}-{number}", content, number, len(pages), page)
        for number, page in scanned.items()
    ]


def _read_scans(to_read: Sequence[PageToRead], ocr: Ocr) -> tuple[dict[int, str], str]:
    """By page, and why any is empty or missing. What stops one page would stop the rest."""
    read = {}
    # Those that need no engine come first, in case there is none.
    for each in sorted(to_read, key=lambda each: not each.page.has_text_layer):
        try:
            read[each.number] = ocr.text_of(each)
        except Unreadable as fault:
            return read, str(fault)
    return read, ILLEGIBLE


def _mended(texts: Sequence[str]) -> list[str]:
    """Join "com-mission" where the document has that word whole; "pass-through" stays."""
    texts = [_LIGATURE.sub(lambda it: unicodedata.normalize("NFKC", it[0]), each) for each in texts]
    words = {word for text in texts for word in re.findall(r"\w+", text.lower())}

    def mend(match: re.Match[str]) -> str:
        joined = match[1] + match[2]
        return joined if joined.lower() in words else f"{match[1]}-{match[2]}"

    return [storable(_MARK.sub("-", _BROKEN_WORD.sub(mend, text))) for text in texts]
