"""A mail saved from Outlook."""

from email import policy

from oxmsg import Message
from oxmsg.attachment import Attachment

from cases.files.documents import mail
from cases.files.documents.content import DocumentText
from cases.files.entries import Entry, refused_entry
from cases.files.errors import Unreadable

_DISPLAY_NAME = 0x3001
_SHORT_FILE_NAME = 0x3704
_ATTACHMENT_FLAGS = 0x3714
_SHOWN_IN_BODY = 0x4


def read(content: bytes) -> DocumentText:
    message = Message.load(content)
    body = mail.body_text(message.body or "", message.html_body or "")
    if message.message_class.startswith("IPM.Note.SMIME") and not body.strip():
        raise Unreadable(mail.SEALED_REFUSAL)
    # The sender may be a raw header, folded and with its name still encoded.
    sender = policy.default.header_factory("Sender-Text", " ".join((message.sender or "").split()))
    return mail.assemble(
        mail.headers(str(sender), message.subject, message.sent_date),
        body,
        [_attachment(item) for item in message.attachments if not _is_logo(item)],
    )


def _is_logo(item: Attachment) -> bool:
    flags = item.properties.int_prop_value(_ATTACHMENT_FLAGS) or 0
    return (item.mime_type or "").startswith("image/") and mail.is_logo(
        item.file_bytes or b"", is_in_the_body=bool(flags & _SHOWN_IN_BODY)
    )


def _attachment(item: Attachment) -> Entry:
    name = (
        item.file_name
        or item.properties.str_prop_value(_SHORT_FILE_NAME)
        or item.properties.str_prop_value(_DISPLAY_NAME)
        or "attachment"
    ).rstrip("\0")
    if item.file_bytes is None:
        return refused_entry(
            name,
            "This attachment is another Outlook item or a link, not a file. "
            "Save it from Outlook and upload it on its own.",
        )
    return mail.attachment(name, item.file_bytes)
