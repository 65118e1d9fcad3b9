"""What reading a document gives."""

from dataclasses import dataclass
from datetime import datetime

from cases.intake.entries import Entry


@dataclass(frozen=True)
class MailHeaders:
    sender: str
    subject: str
    date: datetime | None


@dataclass(frozen=True)
class DocumentText:
    text: str
    attachments: tuple[Entry, ...] = ()
    mail: MailHeaders | None = None
