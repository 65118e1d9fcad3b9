"""Which refund this is: the references, period and authorisation date that it is filed under."""

import re
from collections.abc import Iterator
from operator import itemgetter

from cases.reading.builtin.context import RECORDS, Context
from cases.reading.builtin.findings import FROM_PROSE, LIKELY, Findings
from cases.reading.builtin.line import Line
from cases.reading.builtin.references import references_after
from cases.reading.layout.fields import Label
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Kind, Part

_FRONT = (Part.HEADER, Part.AUTHORISATION)
# Each reference with the label of its field, and the sense of the word that introduces it in prose.
_REFERENCES = (
    (kinds.CASE_REFERENCE, Label.CASE, "case"),
    (kinds.BOOKING_REFERENCE, Label.BOOKING, "booking"),
    (kinds.AUTHORISATION_REFERENCE, Label.AUTHORISATION, "approval"),
)
_FIRST_ITEM = re.compile(r"#?(.+?)(?=[,;(|]| [-–—] | [a-z]{2,}\b|(?<=\d) [A-Z][a-z]{2,}\b|$)")
_NUMBER = r"\W+(?:(?:no|ref|reference|number)\b\W+)?"
# The two references that the house format gives without a label.
_TITLES = {
    Label.CASE: re.compile(rf"\W*refund case{_NUMBER}(\w.*?)\W*$", re.I),
    Label.AUTHORISATION: re.compile(rf"\W*authori[sz]ation{_NUMBER}(\w.*?) raised\b", re.I),
}
_BOOKED = re.compile(
    r"\b(?:booked|reserved|(?:booking|reservation) (?:date|(?:was )?made)|date (?:of )?book\w+)"
    r"\W+(?:on\W+)?$",
    re.I,
)
_LONGEST_TITLE = 100
_QUARTER = re.compile(r"\b(?:(20\d\d)[- /]?Q([1-4])|Q([1-4])[- /]?(20\d\d))\b")
_LONGEST_REFERENCE = 40
_OPENING_LINES = 12


def read_identity(context: Context) -> Findings:
    lines = [line for line in context.lines(*_FRONT) if line.label is not Label.REASON]
    found = {
        kind: next(_references(kind, label, sense, lines), None)
        for kind, label, sense in _REFERENCES
    }
    yield from filter(None, found.values())
    taken = {fact.value for fact in found.values() if fact}
    if found[kinds.CASE_REFERENCE] is None:
        yield from _first_reference(_opening(context), taken)
    yield from _period(context.lines(Part.HEADER, Part.INTAKE))
    yield from _authorised_on(lines, context)
    yield from _booked_on(lines, context)


def _references(
    kind: Kind[str], label: Label, sense: str, lines: list[Line]
) -> Iterator[Fact[str]]:
    """The candidates, surest first."""
    for line in lines:
        titled = label in _TITLES and _TITLES[label].match(line.meaning.text[:_LONGEST_TITLE])
        labelled = line.field.value if line.field and line.label is label else ""
        value = titled[1] if titled else labelled
        if (item := _FIRST_ITEM.match(value)) and _is_reference(item[1].strip(". ")):
            yield Fact(kind, item[1].strip(". "), line.quote)
    for line in lines:
        for mention in references_after(line.meaning, sense):
            yield Fact(kind, mention.text, line.quote, FROM_PROSE)
    if label is Label.AUTHORISATION:
        yield from _cited_with_approval(lines)


def _cited_with_approval(lines: list[Line]) -> Iterator[Fact[str]]:
    """A reference that is nothing else's, in a sentence such as "We approved it (R-17)"."""
    for line in lines:
        if line.meaning.references and line.meaning.means("authorise") and not line.is_question:
            others = {
                *references_after(line.meaning, "booking"),
                *references_after(line.meaning, "case"),
            }
            for mention in reversed(line.meaning.references):
                if mention not in others:
                    yield Fact(kinds.AUTHORISATION_REFERENCE, mention.text, line.quote, LIKELY)


def _is_reference(text: str) -> bool:
    words = text.split()
    coded = any(map(str.isdigit, text)) or (len(words) == 1 and text.isupper())
    return coded and len(words) <= 3 and len(text) <= _LONGEST_REFERENCE


def _opening(context: Context) -> list[Line]:
    """The first lines of the records. An intake section that follows the notes is not one."""
    end = context.lines(*RECORDS)[-1:]
    lines = context.lines(*Part)[:_OPENING_LINES]
    return [line for line in lines if end and line.quote.start <= end[0].quote.start]


def _first_reference(lines: list[Line], taken: set[str]) -> Findings:
    """A loose file opens with its case's reference, often with no word to say so."""
    candidates = [
        (mention in set(references_after(line.meaning, "ticket")), mention.text, line.quote)
        for line in lines
        for mention in line.meaning.references
        if mention.text[0].isalpha() and mention.text not in taken
    ]
    # A helpdesk's number is the case's only if no other stands near it.
    for _, reference, quote in sorted(candidates[:2], key=itemgetter(0))[:1]:
        yield Fact(kinds.CASE_REFERENCE, reference, quote, LIKELY)


def _period(lines: list[Line]) -> Findings:
    labelled = [line for line in lines if line.label is Label.PERIOD]
    for line in labelled or lines:
        if quarter := _QUARTER.search(line.meaning.text):
            year, number = quarter[1] or quarter[4], quarter[2] or quarter[3]
            yield Fact(kinds.PERIOD, f"{year}-Q{number}", line.quote)
            return
        if labelled and line.field and 0 < len(line.field.value) <= _LONGEST_REFERENCE:
            yield Fact(kinds.PERIOD, line.field.value, line.quote)
            return


def _authorised_on(lines: list[Line], context: Context) -> Findings:
    for line in lines:
        if len(line.meaning.dates) == 1 and line.meaning.means("authorise"):
            if day := context.calendar.day(line.meaning.dates[0]):
                yield Fact(kinds.AUTHORISED_ON, day, line.quote, FROM_PROSE)
            return


def _booked_on(lines: list[Line], context: Context) -> Findings:
    """The date must follow its words at once: in "booked for 3 May" it is that of the stay."""
    for line in lines:
        for mention in line.meaning.dates:
            if _BOOKED.search(line.meaning.text, 0, mention.start):
                if day := context.calendar.day(mention):
                    yield Fact(kinds.BOOKED_ON, day, line.quote, FROM_PROSE)
                return
