"""A mail saved in the internet's own format."""

import codecs
import mimetypes
from collections.abc import Iterator
from email import policy
from email.message import EmailMessage
from email.parser import BytesFeedParser
from typing import cast

from cases.files import limits
from cases.files.documents import mail
from cases.files.documents.content import DocumentText, check_encoded_length
from cases.files.documents.webpage import check_tags
from cases.files.entries import Entry
from cases.files.errors import Unreadable
from cases.files.text import decode

_SEALED = {"application/pkcs7-mime", "application/x-pkcs7-mime", "application/pgp-encrypted"}


def read(content: bytes) -> DocumentText:
    message = _parse(content.removeprefix(codecs.BOM_UTF8).lstrip())
    if not any(name in message for name in ("From", "To", "Subject", "Date", "Content-Type")):
        raise Unreadable(
            "The name ends in .eml, but the file is not a mail: it has no sender or subject. "
            "Save the mail again, or rename the file to end in .txt."
        )
    bodies: dict[str, list[str]] = {"text/plain": [], "text/html": []}
    attachments = []
    for part in _leaves(message):
        kind = part.get_content_type()
        if kind in _SEALED:
            raise Unreadable(mail.SEALED_REFUSAL)
        if kind in bodies and not part.is_attachment() and not part.get_filename():
            bodies[kind].append(_text(part))
        elif not _is_decoration(part):
            attachments.append(_attachment(part))
    return mail.assemble(
        mail.headers(
            str(message.get("From", "")),
            str(message.get("Subject", "")),
            message["Date"].datetime if "Date" in message else None,
        ),
        _body(message, "\n".join(bodies["text/plain"]), "\n".join(bodies["text/html"])),
        attachments,
    )


def _parse(content: bytes) -> EmailMessage:
    """A piece at a time: given the whole, the parser holds it five times over."""
    if content.count(b"\n") > limits.MAX_MAIL_LINES:
        raise Unreadable(
            f"The mail has more than {limits.MAX_MAIL_LINES:,} lines. "
            "Save the part that matters and upload that."
        )
    parser = BytesFeedParser(policy=policy.default)
    for start in range(0, len(content), limits.MEGABYTE):
        parser.feed(content[start : start + limits.MEGABYTE])
    return cast(EmailMessage, parser.close())


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Unlike `walk`, this leaves an attached mail whole."""
    if part.get_content_maintype() == "multipart":
        if not part.is_multipart():
            raise Unreadable("The mail is damaged: its parts cannot be found. Save it again.")
        for child in part.iter_parts():
            yield from _leaves(cast(EmailMessage, child))
    else:
        yield part


def _body(message: EmailMessage, plain: str, markup: str) -> str:
    if any(part.get_content_type() == "multipart/alternative" for part in message.walk()):
        return mail.body_text(plain, markup)
    return "\n".join(filter(None, [plain, mail.body_text("", markup)]))


def _payload(part: EmailMessage) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _text(part: EmailMessage) -> str:
    payload = _payload(part)
    if part.get_content_subtype() == "html":
        check_tags(payload)
    else:
        check_encoded_length(payload)
    return decode(payload, part.get_content_charset(""))


def _is_decoration(part: EmailMessage) -> bool:
    """A logo, or a digital signature."""
    if part.get_content_maintype() == "image":
        is_in_the_body = "Content-ID" in part and not part.is_attachment()
        return mail.is_logo(_payload(part), is_in_the_body=is_in_the_body)
    return part.get_content_subtype().endswith("-signature")


def _attachment(part: EmailMessage) -> Entry:
    if part.get_content_type() == "message/rfc822":
        return mail.attachment(
            part.get_filename("attached mail.eml"), part.get_content().as_bytes()
        )
    name = part.get_filename() or "attachment"
    if "." not in name:
        name += mimetypes.guess_extension(part.get_content_type()) or ""
    return mail.attachment(name, _payload(part))
