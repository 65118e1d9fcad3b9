"""What the two mail formats share: choosing the body and checking the attachments."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from cases.files import limits
from cases.files.documents.content import DocumentText, MailHeaders, checked_text
from cases.files.documents.pictures import pixels_in
from cases.files.documents.signed import ENCRYPTED_REFUSAL, unwrap
from cases.files.documents.webpage import Shown
from cases.files.entries import Entry, checked_entry, extension, refused_entry
from cases.files.errors import Unreadable
from cases.files.formats import WINMAIL_REFUSAL, Format, outer_format
from cases.files.text import one_line, storable

_SEALED_FILE = "The file is encrypted or damaged. Open it, and upload a copy of what it holds."
_PGP_MESSAGE = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)
# Microsoft 365 sends a notice, with the encrypted mail attached under this name.
_PROTECTED_MESSAGE = re.compile(r"message(?:_v\d+)?\.rpmsg", re.IGNORECASE)
# In pixels. A photo or a screenshot that is pasted into a mail is larger than its signature.
_LARGEST_LOGO_IN_THE_BODY = 150_000
_LARGEST_ATTACHED_LOGO = 40_000


def best_version(plain: Shown, rich: Shown) -> Shown:
    """The plain one, unless it is a stub, or runs together what stands and what is struck out."""
    is_stub = 2 * len(plain.text.split()) < len(rich.text.split())
    return rich if is_stub or rich.has_erasures else plain


def is_logo(content: bytes, *, is_in_the_body: bool) -> bool:
    """Any other picture is an attachment, and is read as a scan."""
    if outer_format(content) is not Format.PICTURE or (pixels := pixels_in(content)) is None:
        return is_in_the_body
    return pixels <= (_LARGEST_LOGO_IN_THE_BODY if is_in_the_body else _LARGEST_ATTACHED_LOGO)


def attachment(name: str, content: bytes) -> Entry:
    name = name.replace("\\", "/").rpartition("/")[2]
    if outer_format(content) is Format.WINMAIL:
        return refused_entry(name, WINMAIL_REFUSAL)
    if extension(name) == ".p7m":
        try:
            return checked_entry(name[: -len(".p7m")], unwrap(content))
        except (Unreadable, ValueError):
            return refused_entry(name, _SEALED_FILE)
    return checked_entry(name, content)


def headers(sender: str, subject: str, date: datetime | None) -> MailHeaders:
    if date and date.tzinfo is None:
        date = date.replace(tzinfo=UTC)
    return MailHeaders(one_line(storable(sender)), one_line(storable(subject)), date)


def assemble(mail: MailHeaders, body: str, attachments: Sequence[Entry]) -> DocumentText:
    if _PGP_MESSAGE.search(body) or any(
        _PROTECTED_MESSAGE.fullmatch(entry.name) for entry in attachments
    ):
        raise Unreadable(ENCRYPTED_REFUSAL)
    if len(attachments) > limits.MAX_ATTACHMENTS:
        raise Unreadable(
            f"The mail has more than {limits.MAX_ATTACHMENTS} attachments. "
            "Save them and upload them as a zip."
        )
    # A subject alone can be urgent.
    if storable(body).strip() or not (attachments or mail.subject):
        return DocumentText(checked_text(body), tuple(attachments), mail)
    if attachments and all(entry.error for entry in attachments):
        raise Unreadable(attachments[0].error)
    return DocumentText("", tuple(attachments), mail)
