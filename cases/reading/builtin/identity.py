"""Which refund this is: the references, period and authorisation date that it is filed under."""

import re
from collections.abc import Iterator
from datetime import date

from cases.reading.builtin.context import RECORDS, Context
from cases.reading.builtin.findings import GUESSED, Findings
from cases.reading.builtin.line import Line
from cases.reading.layout.fields import Label
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_ROUTE
from ladder.facts import Fact
from ladder.kinds import Kind, Part

_FRONT = (Part.HEADER, Part.AUTHORISATION)
# Each reference with the label of its field, and its role in prose.
_REFERENCES = (
    (kinds.CASE_REFERENCE, Label.CASE, "case"),
    (kinds.BOOKING_REFERENCE, Label.BOOKING, "booking"),
    (kinds.AUTHORISATION_REFERENCE, Label.AUTHORISATION, "authorisation"),
)
_FIRST_ITEM = re.compile(r"#?(.+?)(?=[,;(|]| [-–—] | [a-z]{2,}\b|(?<=\d) [A-Z][a-z]{2,}\b|$)")
_NUMBER = r"\W+(?:(?:no|ref|reference|number)\b\W+)?"
# The two references that the house format gives without a label.
_TITLES = {
    Label.CASE: re.compile(rf"\W*refund case{_NUMBER}(\w.*?)\W*$", re.I),
    Label.AUTHORISATION: re.compile(rf"\W*authori[sz]ation{_NUMBER}(\w.*?) raised\b", re.I),
}
_LONGEST_TITLE = 100
_QUARTER = re.compile(r"\b(?:(20\d\d)[- /]?Q([1-4])|Q([1-4])[- /]?(20\d\d))\b")
_LONGEST_REFERENCE = 40
_OPENING_LINES = 12


def read_identity(context: Context) -> Findings:
    lines = [line for line in context.lines(*_FRONT) if line.label is not Label.REASON]
    found = {kind: next(_labelled(kind, label, lines), None) for kind, label, _ in _REFERENCES}
    for kind, _, role in _REFERENCES:
        taken = {fact.value for fact in found.values() if fact}
        found[kind] = found[kind] or _in_prose(kind, role, lines, taken)
    yield from filter(None, found.values())
    if found[kinds.CASE_REFERENCE] is None:
        yield from _first_reference(
            _opening(context), {each.value for each in found.values() if each}
        )
    yield from _period(context.lines(Part.HEADER, Part.INTAKE))
    yield from _day(kinds.AUTHORISED_ON, "authorised", lines, context)
    yield from _day(kinds.BOOKED_ON, "booked", lines, context)


def _labelled(kind: Kind[str], label: Label, lines: list[Line]) -> Iterator[Fact[str]]:
    for line in lines:
        titled = label in _TITLES and _TITLES[label].match(line.meaning.text[:_LONGEST_TITLE])
        labelled = line.field.value if line.field and line.label is label else ""
        value = titled[1] if titled else labelled
        if (item := _FIRST_ITEM.match(value)) and _is_reference(item[1].strip(". ")):
            yield Fact(kind, item[1].strip(". "), line.quote)


def _in_prose(kind: Kind[str], role: str, lines: list[Line], taken: set[str]) -> Fact[str] | None:
    candidates = (
        Fact(kind, mention.text, line.quote, round(line.meaning.role_of(mention)[role], 2))
        for line in lines
        for mention in line.meaning.in_role(line.meaning.references, role)
        if mention.text not in taken
    )
    return max(candidates, key=lambda fact: fact.certainty, default=None)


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
        Fact(kinds.CASE_REFERENCE, mention.text, line.quote, GUESSED)
        for line in lines
        for mention in line.meaning.references
        if mention.text[0].isalpha() and mention.text not in taken
    ]
    yield from candidates[:1]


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


def _day(kind: Kind[date], role: str, lines: list[Line], context: Context) -> Findings:
    """No rung needs it, and a wrong one would pick the wrong terms, so it is taken only if sure."""
    for line in lines:
        for mention in line.meaning.dates:
            chance = line.meaning.role_of(mention)[role]
            if chance >= SURE_ENOUGH_TO_ROUTE and (day := context.calendar.day(mention)):
                yield Fact(kind, day, line.quote, round(chance, 2))
                return
