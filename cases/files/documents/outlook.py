# mypy: disable-error-code="import-untyped"
"""A mail saved from Outlook ([MS-OXMSG])."""

import io
import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.parser import HeaderParser
from enum import IntEnum

from compressed_rtf import decompress
from olefile import OleFileIO

from cases.files.documents import eml, mail, rtf, signed
from cases.files.documents.content import DocumentText
from cases.files.documents.webpage import Shown, decode_page, shown
from cases.files.entries import Entry, refused_entry, safe_name
from cases.files.errors import Unreadable
from cases.files.text import decode, windows_charset


class _Tag(IntEnum):
    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SENT_AT = 0x0039
    SENT_FOR = 0x0042
    INTERNET_HEADERS = 0x007D
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    DISPLAY_NAME = 0x3001
    CONTENT = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_INTERNET_ADDRESS = 0x5D01


_NUMBER, _OBJECT, _EIGHT_BIT, _UNICODE, _TIME, _BINARY = 0x3, 0xD, 0x1E, 0x1F, 0x40, 0x102
# The bytes that come before an item's list of properties.
_MAIL_HEAD, _ATTACHED_MAIL_HEAD, _ATTACHMENT_HEAD = 32, 24, 8
_PROPERTIES = "__properties_version1.0"
_FIRST_MOMENT = datetime(1601, 1, 1, tzinfo=UTC)


class _Item:
    """A mail or an attachment: a folder of the file, which holds its properties."""

    def __init__(self, file: OleFileIO, folder: str, head: int, charset: str = "") -> None:
        self._file, self._folder = file, folder
        listing = (self._stream(_PROPERTIES) or b"")[head:]
        self.numbers = {
            tag: number if kind == _TIME else number % 2**32
            for kind, tag, number in struct.iter_unpack("<HH4xQ", listing[: len(listing) & -16])
            if kind in (_NUMBER, _TIME)
        }
        self._charset = self.charset(_Tag.CODE_PAGE, _Tag.INTERNET_CODE_PAGE) or charset

    def charset(self, *tags: _Tag) -> str:
        pages = filter(None, map(self.numbers.get, tags))
        return next(map(windows_charset, pages), "")

    def binary(self, tag: _Tag, kind: int = _BINARY) -> bytes | None:
        return self._stream(_stream_name(tag, kind))

    def text(self, *tags: _Tag) -> str:
        """The first of these that is not empty."""
        return next(filter(None, map(self._text, tags)), "")

    def attachments(self) -> list["_Item"]:
        folders = {
            f"{self._folder}{path[-2]}/"
            for path in self._file.listdir()
            if path[-1] == _PROPERTIES
            and "".join(f"{name}/" for name in path[:-2]) == self._folder
            and path[-2:][0].startswith("__attach_")
        }
        return [
            _Item(self._file, each, _ATTACHMENT_HEAD, self._charset) for each in sorted(folders)
        ]

    def attached_mail(self) -> "_Item | None":
        folder = f"{self._folder}{_stream_name(_Tag.CONTENT, _OBJECT)}/"
        if not self._file.exists(folder + _PROPERTIES):
            return None
        return _Item(self._file, folder, _ATTACHED_MAIL_HEAD, self._charset)

    def _text(self, tag: _Tag) -> str:
        if (wide := self.binary(tag, _UNICODE)) is not None:
            return wide.decode("utf-16-le", errors="replace").rstrip("\0")
        narrow = (self.binary(tag, _EIGHT_BIT) or b"").rstrip(b"\0")
        return decode(narrow, self._charset) if narrow else ""

    def _stream(self, name: str) -> bytes | None:
        path = self._folder + name
        return bytes(self._file.openstream(path).read()) if self._file.exists(path) else None


def read(content: bytes) -> DocumentText:
    with OleFileIO(io.BytesIO(content)) as file:
        return _read(_Item(file, "", _MAIL_HEAD))


def _stream_name(tag: _Tag, kind: int) -> str:
    return f"__substg1.0_{tag:04X}{kind:04X}"


def _read(message: _Item) -> DocumentText:
    items = message.attachments()
    if (entity := _signed_entity(message, items)) is not None:
        body, attachments = eml.read_entity(entity)
    else:
        body = mail.best_version(Shown(message.text(_Tag.BODY)), _rich_body(message))
        warnings = list(body.warnings)
        attachments = [_attachment(item, warnings) for item in items if not _is_logo(item, body)]
        body = body._replace(warnings=tuple(warnings))
    ticks = message.numbers.get(_Tag.SENT_AT)
    date = _FIRST_MOMENT + timedelta(seconds=ticks // 10**7) if ticks else None
    headers = mail.headers(_sender(message), message.text(_Tag.SUBJECT), date)
    return mail.assemble(headers, body, attachments)


def _signed_entity(message: _Item, attachments: list[_Item]) -> bytes | None:
    """Outlook keeps a signed or encrypted mail as it came, as its only attachment."""
    if len(attachments) != 1:
        return None
    (item,) = attachments
    kind, mime_type = message.text(_Tag.MESSAGE_CLASS).lower(), item.text(_Tag.MIME_TYPE).lower()
    if kind.endswith(".multipartsigned") or mime_type == "multipart/signed":
        return item.binary(_Tag.CONTENT)
    if kind.endswith(".smime") or signed.is_whole_mail(mime_type, item.text(_Tag.FILE_NAME)):
        return signed.unwrap(item.binary(_Tag.CONTENT) or b"")
    return None


def _rich_body(message: _Item) -> Shown:
    if page := message.binary(_Tag.HTML_BODY):
        markup = decode_page(page.rstrip(b"\0"), message.charset(_Tag.INTERNET_CODE_PAGE))
    elif not (markup := message.text(_Tag.HTML_BODY)) and (packed := message.binary(_Tag.RTF_BODY)):
        markup = rtf.as_html(decompress(packed))
    return shown(markup, mark_quotes=True)


def _sender(message: _Item) -> str:
    if header := HeaderParser().parsestr(message.text(_Tag.INTERNET_HEADERS))["From"]:
        return eml.decoded_header(str(header))
    name = message.text(_Tag.SENDER_NAME, _Tag.SENT_FOR).strip()
    # Within a company, the second is a path in Exchange's directory.
    address = message.text(_Tag.SENDER_INTERNET_ADDRESS, _Tag.SENDER_ADDRESS)
    return f'"{name}" <{address}>' if name and address else name or address


def _is_logo(item: _Item, body: Shown) -> bool:
    name = item.text(_Tag.CONTENT_ID).strip("<> ")
    return item.text(_Tag.MIME_TYPE).startswith("image/") and mail.is_logo(
        item.binary(_Tag.CONTENT) or b"", is_shown_small=name in body.small_pictures
    )


def _attachment(item: _Item, warnings: list[str]) -> Entry:
    """An attached mail is passed on as plain text, so its warnings are added to `warnings`."""
    name = item.text(_Tag.FILE_NAME, _Tag.SHORT_FILE_NAME, _Tag.DISPLAY_NAME) or "attachment"
    if message := item.attached_mail():
        try:
            attached = _read(message)
        except Unreadable as refusal:
            return refused_entry(name, str(refusal))
        warnings += [f"{safe_name(name)}: {warning}" for warning in attached.warnings]
        return mail.attachment(f"{name.removesuffix('.msg')}.eml", _as_eml(attached))
    if (content := item.binary(_Tag.CONTENT)) is None:
        return refused_entry(
            name,
            "This attachment is an embedded object or a link, not a file. "
            "Save it from Outlook and upload it on its own.",
        )
    return mail.attachment(name, content)


def _as_eml(document: DocumentText) -> bytes:
    """An attached Outlook mail is no file of its own, so it is made one."""
    assert document.mail
    message = EmailMessage()
    message["From"], message["Subject"] = document.mail.sender, document.mail.subject
    if document.mail.date:
        message["Date"] = document.mail.date
    message.set_content(document.text, cte="base64")
    for entry in document.attachments:
        message.add_attachment(entry.content, "application", "octet-stream", filename=entry.name)
    if document.attachments:
        message.set_boundary("=_part")  # not a random one, so that a repeat is known as one
    return message.as_bytes()
