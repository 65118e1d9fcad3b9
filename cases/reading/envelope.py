"""What a file holds besides its text: a mail's subject and attachments, and scanned pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from cases.files.archives import Entry, unpack
from cases.files.documents import DocumentText, Ocr, Scan, read_document
from cases.files.documents.content import check_length
from cases.files.entries import refused_entry
from cases.files.errors import Unreadable
from cases.reading.builtin.notes import read_notes
from cases.reading.running_text import sentences_of
from ladder import kinds
from ladder.facts import Doubt, Fact, Facts, Quote
from ladder.kinds import Part
from ladder.reasons import Cause
from ladder.values import Flag

MAX_MAIL_DEPTH = 3
# Where attachments are read as part of their mail, in one piece of work.
MAX_ATTACHMENTS_READ = 10


def urgent_flags(text: str) -> list[Fact[Flag]]:
    flags = read_notes(list(sentences_of(text, Part.NOTES))).of(kinds.FLAG)
    return [fact for fact in flags if fact.value.is_urgent]


def with_envelope(
    facts: Facts, subject: str, warnings: Sequence[str], scans: Sequence[Scan] = ()
) -> Facts:
    """A flag raised by the subject quotes the subject, which is no part of the text."""
    flags = [fact for fact in urgent_flags(subject) if fact.value not in facts.values(kinds.FLAG)]
    doubts = [Doubt(Cause.PARTLY_READ)] if warnings else []
    return Facts((*facts.stated, *flags), (*facts.doubts, *doubts, *scan_doubts(scans)))


def scan_doubts(scans: Sequence[Scan]) -> list[Doubt]:
    """Each quotes its page's key, so that checking one scan does not excuse the next."""
    return [Doubt(Cause.SCANNED, quote=Quote(scan.key, 0, 0)) for scan in scans]


def subject_of(document: DocumentText) -> str:
    return document.mail.subject if document.mail else ""


def attachments_of(name: str, document: DocumentText, depth: int) -> Iterator[Entry]:
    """Named after their mail, with zips unpacked. `depth` is how many mails that one is inside."""
    for attachment in document.attachments:
        path = f"{name}/{attachment.name}" if name else attachment.name
        if depth >= MAX_MAIL_DEPTH:
            nested = f"Mails are nested more than {MAX_MAIL_DEPTH} deep. Save this and upload it."
            yield refused_entry(path, nested)
        elif attachment.error:
            yield refused_entry(path, attachment.error)
        else:
            yield from unpack(path, attachment.content)


def read_whole(name: str, content: bytes, ocr: Ocr | None = None) -> DocumentText:
    """A document as one text, its attachments included. One that is unreadable is a warning."""
    document = read_document(name, content, ocr)
    text, warnings, scans = document.text, list(document.warnings), list(document.scans)
    waiting = [(entry, 1) for entry in _first_attachments("", document, 0)]
    for count, (entry, depth) in enumerate(waiting):
        if count == MAX_ATTACHMENTS_READ:
            warnings.append(f"Only the first {MAX_ATTACHMENTS_READ} attachments were read.")
            break
        try:
            attached = read_entry(entry, ocr)
        except Unreadable as unreadable:
            warnings.append(f"{entry.name}: {unreadable}")
            continue
        text += "\n\n" if text and attached.text else ""
        scans += [_moved(scan, entry.name, len(text)) for scan in attached.scans]
        text += attached.text
        warnings += [f"{entry.name}: {warning}" for warning in attached.warnings]
        waiting += [(each, depth + 1) for each in _first_attachments(entry.name, attached, depth)]
    if not text and not subject_of(document):
        raise Unreadable(warnings[0])
    check_length(len(text))
    return replace(
        document, text=text, attachments=(), warnings=tuple(warnings), scans=tuple(scans)
    )


def read_entry(entry: Entry, ocr: Ocr | None = None) -> DocumentText:
    if entry.error:
        raise Unreadable(entry.error)
    return read_document(entry.name, entry.content, ocr)


def _moved(scan: Scan, name: str, by: int) -> Scan:
    return Scan(scan.key, f"{name}, {scan.label.lower()}", scan.start + by, scan.end + by)


def _first_attachments(name: str, document: DocumentText, depth: int) -> Iterator[Entry]:
    return islice(attachments_of(name, document, depth), MAX_ATTACHMENTS_READ + 1)
