"""What a file turns out to be: a case file, a guest's letter, or a mail that covers others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, takewhile
from typing import Any

from cases.files.archives import Entry
from cases.files.documents import DocumentText, Ocr, Scan
from cases.files.entries import extension
from cases.files.errors import Unreadable
from cases.files.formats import Format, identify, outer_format
from cases.reading.envelope import (
    MAX_MAIL_DEPTH,
    allowance,
    attachments_of,
    read_entry,
    subject_of,
    urgent_flags,
    with_envelope,
)
from cases.reading.layout import divide
from cases.reading.pipeline import read_text
from cases.values.mentions.amounts import amount_mentions
from cases.values.mentions.figures import figures_in
from cases.values.vocabulary import plain, words
from ladder import kinds
from ladder.facts import Facts
from ladder.kinds import Kind, Part
from ladder.reasons import Cause
from ladder.values import Flag

A_SPREADSHEET = "The file is a spreadsheet, not a case file. Drop it in the inbox as it is."
NOT_A_CASE = (
    "This does not look like a refund case: "
    "no case reference, authorisation or refund amount could be found in it."
)
NOT_A_WHOLE_CASE = (
    "This does not look like a refund case. If it is about one, add it on that case's page."
)
IN_ANOTHER_LANGUAGE = (
    "This is in {language}, and we cannot tell whether it is a refund case. "
    "If it is about one, add it on that case's page."
)

_SIGNS_OF_A_CASE: tuple[Kind[Any], ...] = (
    kinds.CASE_REFERENCE,
    kinds.AUTHORISATION_REFERENCE,
    kinds.AUTHORISED,
    kinds.REMITTED,
    kinds.GUEST_PAID,
)
# What the property's own records hold. A letter may repeat one or two of them.
_RECORDS: tuple[tuple[Kind[Any], ...], ...] = (
    (kinds.AUTHORISED,),
    (kinds.MONEY_LEFT,),
    (kinds.COMMISSION,),
    kinds.TERMS,
    (kinds.INTAKE_LAG, kinds.INTAKE_ON),
)
_MOST_RECORDS_IN_A_LETTER = 2
# An agreement holds numbers that pass for references, and no case is written up at such length.
_LONGEST_WITHOUT_RECORDS = 10_000
# Only so many are compared with each other.
_MOST_SUMS = 40
_SUM = re.compile(r"[.,]\d\d$|\D\d{3}$|\d{5}")
_REFERENCE = re.compile(r"[A-Z]{1,5}[-/]?\d{3}[\dA-Z/-]*")
_TABLE_EXTENSIONS = {".csv", ".tsv"}
_GUESTS_VOICE = re.compile(
    r"\bmy\s+(?:[\w'’-]+\s+){0,2}?(?:refund|booking|reservation|money|stay|card|bank|deposit)\b"
    r"|\bI(?:['’]ve|\s+have|\s+had|\s+was|\s+am)?(?:\s+(?:not|never|only|still|just))*"
    r"\s+(?:booked|stayed|owed|refunded|cancell?ed|paid)\b"
    r"|\b(?:refund(?:ed)?|repa(?:y|id)|owes?|pa(?:y|id))\s+me\b",
    re.I,
)
_REPORTED = re.compile(r'["“][^"“”]*["”]|^[^\S\n]*>.*', re.M)


class NotACase(Unreadable):
    """The file can be read, and may be something else that is wanted."""


@dataclass(frozen=True)
class CaseFile:
    text: str
    facts: Facts
    subject: str
    warnings: tuple[str, ...]
    scans: tuple[Scan, ...]


@dataclass(frozen=True)
class Contents:
    """`encloses` says that the attachments are files in their own right. A letter's are not."""

    name: str
    document: DocumentText
    depth: int
    case_file: CaseFile | None = None
    is_letter: bool = False
    encloses: bool = True

    @property
    def urgent(self) -> list[Flag]:
        text = f"{subject_of(self.document)}\n\n{self.document.text}"
        return [fact.value for fact in urgent_flags(text)]

    def attachments(self) -> Iterator[Entry]:
        return attachments_of(self.name, self.document, self.depth) if self.encloses else iter(())


def open_file(
    entry: Entry, depth: int = 0, ocr: Ocr | None = None, *, is_a_case: bool = False
) -> Contents:
    """`depth` is how many mails the file is inside. Raises Unreadable.

    `is_a_case` is the sender's word, which is taken for a file in a language that we cannot read.
    """
    if not entry.error and _is_spreadsheet(entry):
        raise Unreadable(A_SPREADSHEET)
    document = read_entry(entry, ocr)
    contents = Contents(entry.name, document, depth)
    text, subject, facts = document.text, subject_of(document), read_text(document.text)
    records = sum(any(map(facts.of, group)) for group in _RECORDS)
    has_headings = all(doubt.cause is not Cause.NO_HEADINGS for doubt in facts.doubts)
    is_full = records > (0 if has_headings else _MOST_RECORDS_IN_A_LETTER)
    by_mail = bool(document.mail or depth)
    if (by_mail or not is_full) and _a_guest_writes(text, has_headings):
        return replace(contents, is_letter=True, encloses=False)
    has_signs = any(map(facts.of, _SIGNS_OF_A_CASE))
    # What came by mail may be anyone's, so it takes more than a reference to make it a case.
    could_be_a_case = not by_mail and (
        facts.of(kinds.AUTHORISED) or len(text) <= _LONGEST_WITHOUT_RECORDS
    )
    if language := _language_unread(facts):
        is_seen = could_be_a_case and _has_the_figures_of_a_case(text)
        is_a_case = bool(is_seen) or (is_a_case and document.mail is None)
    else:
        is_a_case = has_signs and bool(is_full or could_be_a_case)
    if is_a_case:
        document = replace(document, warnings=(*document.warnings, *_pictures_left_out(document)))
        facts = with_envelope(facts, subject, document.warnings, document.scans)
        file = CaseFile(text, facts, subject, document.warnings, document.scans)
        return replace(contents, document=document, case_file=file)
    if document.mail is None and language:
        raise NotACase(IN_ANOTHER_LANGUAGE.format(language=language))
    if document.mail is None:
        raise NotACase(NOT_A_WHOLE_CASE if has_signs else NOT_A_CASE)
    covers = _encloses_cases(contents, ocr or Ocr())
    return replace(contents, is_letter=not covers or bool(contents.urgent), encloses=covers)


def _pictures_left_out(document: DocumentText) -> Iterator[str]:
    """A case file's attachments are files of their own, but a picture is most likely evidence."""
    for entry in document.attachments:
        if outer_format(entry.content) is Format.PICTURE:
            yield f"The picture {entry.name} is not part of this text. If it is evidence, add it."


def _is_spreadsheet(entry: Entry) -> bool:
    return extension(entry.name) in _TABLE_EXTENSIONS or identify(entry.content) is Format.WORKBOOK


def _language_unread(facts: Facts) -> str | None:
    """The language of a file that is wholly in another."""
    unread = (doubt for doubt in facts.unread(kinds.AUTHORISED) if not doubt.quote)
    return next((doubt.detail for doubt in unread if doubt.cause is Cause.OTHER_LANGUAGE), None)


def _has_the_figures_of_a_case(text: str) -> bool:
    """In any language it has references, and a sum that recurs or that two others add up to."""
    if "agreement" in words("title").meanings(plain(text.lstrip().partition("\n")[0])):
        return False
    priced = {text[each.start : each.end] for each in amount_mentions(text)}
    with_a_currency = {figure for amount in priced for figure in figures_in(amount)}
    sums = [
        max(figure.readings)
        for figure in figures_in(text)
        if figure in with_a_currency or _SUM.search(figure.written)
    ][:_MOST_SUMS]
    are_related = any(one == other or one + other in sums for one, other in combinations(sums, 2))
    return are_related and len(set(_REFERENCE.findall(text))) > 1


def _a_guest_writes(text: str, has_headings: bool) -> bool:
    """A case file may report a guest's words, but only under a heading or as a quotation."""
    if has_headings:
        opening = takewhile(lambda each: each.part is Part.HEADER, divide(text).sentences)
        text = "\n".join(sentence.words for sentence in opening)
    return bool(_GUESTS_VOICE.search(_REPORTED.sub("", text)))


def _encloses_cases(mail: Contents, ocr: Ocr) -> bool:
    """A register counts too, as does whatever is nested too deep, so that the sender is told."""
    if mail.depth >= MAX_MAIL_DEPTH:
        return bool(mail.document.attachments)
    may_read = allowance(ocr)
    for entry in takewhile(lambda _: may_read(), mail.attachments()):
        with suppress(Unreadable):
            if not entry.error and _is_spreadsheet(entry):
                return True
            attached = open_file(entry, mail.depth + 1, ocr)
            if attached.encloses or attached.document.mail:
                return True
    return False
