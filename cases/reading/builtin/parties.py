"""Who the case concerns: the property, the intermediary and the guest."""

import re

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import GUESSED, Findings
from cases.reading.builtin.line import Line
from cases.reading.classifier import classifier
from cases.reading.layout.fields import Label
from cases.reading.layout.meaning import Meaning, Says
from cases.reading.layout.spelling import words_of
from cases.values.mentions.names import TITLES, without_firm
from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.kinds import Kind, Part

_NAME = r"[^\W\d_a-z][^\W\d_]+(?:[-'’](?!s\b)[^\W\d_]+)*"
_FIRM = rf"{_NAME}(?: (?:& )?{_NAME}){{0,4}}"
_TITLE = rf"(?:{'|'.join(map(str.capitalize, TITLES))}|M(?=\.))\.?"
_PARTICLE = r"(?:(?:van|von|der|den|de|da|di|du|la|le|al) )"
_TITLED_PERSON = re.compile(rf"\b{_TITLE} {_PARTICLE}{{0,2}}{_NAME}(?: {_NAME})?")
_ANY_NAME = re.compile(rf"(?<!Mr )(?<!Ms )(?<!Mrs )\b{_NAME}")
_FAMILY = re.compile(rf"\b[Tt]he {_NAME} family")
_CALLED_THE_GUEST = re.compile(rf"\b[Gg]uest,? ({_NAME} {_NAME})")
_BOOKED_THROUGH = re.compile(rf"\b(?:through|via) ({_FIRM})")
_LODGING = r"(?:Hotel|Inn|Lodge|Manor|Resort|House|Castle|Suites|Motel|Hostal|Pension)"
_PROPERTY = re.compile(
    rf"\b(?:(?:{_NAME} ){{1,4}}{_LODGING}\b|{_LODGING}(?: {_PARTICLE}?{_NAME}){{1,3}})"
)
_NAME_AND_CODE = re.compile(r"(.+?)(?: ?[(\[]([^()\[\]]+)[)\]]| [-–—/|] (\S+))\.?")
_LONGEST_NAME = 150


def read_parties(context: Context) -> Findings:
    header = context.lines(Part.HEADER)
    front = context.lines(Part.HEADER, Part.AUTHORISATION)
    yield from _labelled(header, Label.PROPERTY, kinds.PROPERTY_NAME, kinds.PROPERTY_CODE) or (
        _mentioned(header, _PROPERTY, kinds.PROPERTY_NAME)
    )
    yield from _labelled(
        header, Label.INTERMEDIARY, kinds.INTERMEDIARY_NAME, kinds.INTERMEDIARY_CODE
    ) or _mentioned(front, _BOOKED_THROUGH, kinds.INTERMEDIARY_NAME)
    yield from _labelled(front, Label.GUEST, kinds.GUEST_NAME) or _guest(context)


def _labelled(
    lines: list[Line], label: Label, name: Kind[str], code: Kind[str] | None = None
) -> list[Fact[str]]:
    found: dict[Kind[str], Fact[str]] = {}
    for line in lines:
        if line.field and line.label is label and 0 < len(line.field.value) <= _LONGEST_NAME:
            for kind, value in zip((name, code), _name_and_code(line.field.value), strict=True):
                if kind and value:
                    found.setdefault(kind, Fact(kind, value, line.quote))
    return list(found.values())


def _name_and_code(value: str) -> tuple[str, str]:
    if " " not in value and _is_code(value) and not value.isalpha():
        return "", value
    both = _NAME_AND_CODE.fullmatch(value)
    code = both and (both[2] or both[3])
    return (both[1], code) if both and code and _is_code(code) else (value, "")


def _is_code(text: str) -> bool:
    return any(map(str.isdigit, text)) or (text.isupper() and " " not in text)


def _mentioned(lines: list[Line], pattern: re.Pattern[str], kind: Kind[str]) -> list[Fact[str]]:
    for line in lines:
        if match := pattern.search(line.meaning.text):
            return [Fact(kind, match[match.lastindex or 0], line.quote, GUESSED)]
    return []


def anonymous(text: str, case: Facts) -> str:
    """The sentence with the case's parties in the words that the example sentences use for them."""
    firms = case.values(kinds.INTERMEDIARY_NAME)
    coined = {
        word for firm in firms for word in firm.split() if not classifier("records").knows(word)
    }
    text = _ANY_NAME.sub(
        lambda name: "Agent" if name[0] in coined else name[0], without_firm(text, firms)
    )
    text = _TITLED_PERSON.sub("Mr NAME", text)
    text = _FAMILY.sub("the guest", text)
    for name in case.values(kinds.GUEST_NAME):
        text = text.replace(name, "the guest")
    return text


def names_a_stranger(meaning: Meaning, context: Context) -> bool:
    """Whether the booking names its guest, and this sentence only people of other names."""
    people = [match[0].split()[1:] for match in _TITLED_PERSON.finditer(meaning.text)]
    if not people:
        return False
    front = context.lines(Part.HEADER, Part.AUTHORISATION)
    guests = [line.meaning.text for line in front if _names_the_guest(line)]
    known = set(words_of(" ".join(line.meaning.text for line in front)))
    return bool(guests) and all(known.isdisjoint(words_of(" ".join(name))) for name in people)


def _names_the_guest(line: Line) -> bool:
    if line.label in {Label.GUEST, Label.BOOKING} and line.field:
        return line.label is Label.GUEST or bool(_TITLED_PERSON.search(line.field.value))
    return bool(_CALLED_THE_GUEST.search(line.meaning.text))


def _guest(context: Context) -> list[Fact[str]]:
    """A mention is clear when the records name one person and no other."""
    lines = context.lines(Part.HEADER, Part.AUTHORISATION, Part.EVIDENCE)
    named = [
        Fact(kinds.GUEST_NAME, match[match.lastindex or 0], line.quote, GUESSED)
        for line in lines
        if line.label not in {Label.PROPERTY, Label.INTERMEDIARY}
        for pattern in (_TITLED_PERSON, _CALLED_THE_GUEST)
        for match in pattern.finditer(line.meaning.text)
        if line.part is not Part.EVIDENCE or line.meaning.says_in(line.part).label != Says.ELSEWHERE
    ]
    surnames = {fact.value.split()[-1] for fact in named}
    return [max(named, key=lambda fact: len(fact.value))] if len(surnames) == 1 else []
