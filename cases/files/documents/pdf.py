"""The text layer of a PDF."""

import re
import unicodedata

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from cases.files import limits
from cases.files.documents.content import DocumentText, check_length, checked_text
from cases.files.errors import Unreadable
from cases.files.formats import PASSWORD_REFUSAL

# PDFium puts one of these marks for a hyphen that ended a line.
_BROKEN_WORD = re.compile(r"\b(\w+)[\x02\ufffe](\w+)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# A scanner's stamp or a page number does not make a scanned page readable.
_STAMP_WORDS = 8


def read(content: bytes) -> DocumentText:
    pdf = open_pdf(content)
    pages: list[str] = []
    scanned: list[int] = []
    for index in range(len(pdf)):
        page = _page_with_form_values(pdf, index)
        pages.append(page.get_textpage().get_text_range())
        check_length(sum(map(len, pages)))
        if len(pages[-1].split()) <= _STAMP_WORDS and _has_picture(page):
            scanned.append(index + 1)
        page.close()
    text = "\n".join(pages)
    if len(scanned) == len(pages) or not text.strip():
        raise Unreadable(
            "The PDF has no text layer: it is a scan, or blank. "
            "Upload the original document, or scan it again with text recognition (OCR)."
        )
    return DocumentText(checked_text(_mend_words(text)), warnings=_scan_warnings(scanned))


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


def _page_with_form_values(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """What was typed into a form joins the text layer once the page is flattened and reloaded."""
    if pdf.formenv:
        page = pdf[index]
        pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
        page.close()
    return pdf[index]


def _has_picture(page: pdfium.PdfPage) -> bool:
    return any(True for _ in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _mend_words(text: str) -> str:
    """Join "com-mission" where the document has that word whole; "pass-through" stays."""
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    words = set(re.findall(r"\w+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        joined = match[1] + match[2]
        return joined if joined.lower() in words else f"{match[1]}-{match[2]}"

    return _BROKEN_WORD.sub(mend, text)


def _scan_warnings(scanned: list[int]) -> tuple[str, ...]:
    if not scanned:
        return ()
    return (
        "Some pages are pictures with no text layer, and were not read: "
        f"{', '.join(map(str, scanned))}. Look at them in the original.",
    )
