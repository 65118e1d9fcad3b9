"""Read a case file, an agreement or a mail as text."""

from cases.intake import limits
from cases.intake.documents.content import DocumentText, MailHeaders
from cases.intake.entries import check_size
from cases.intake.errors import Unreadable
from cases.intake.text import decode, storable

__all__ = ["DocumentText", "MailHeaders", "read_document"]


def read_document(name: str, content: bytes) -> DocumentText:
    check_size(len(content))
    text = storable(decode(content))
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise Unreadable(
            f"The document is longer than {limits.MAX_TEXT_CHARACTERS:,} characters. "
            "Upload only the part that matters."
        )
    if not text.strip():
        raise Unreadable("The file has no text in it. Check that it is the right file.")
    return DocumentText(text)
