"""The booking's model and figures: what the guest paid, what was authorised, the commission."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import LIKELY, Findings, amount_found, amounts_in_field, unread
from cases.reading.builtin.line import Line
from cases.reading.classifier.vocabulary import Word
from cases.reading.layout.fields import Label
from cases.values.mentions.amounts import AmountMention
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Kind, Part
from ladder.money import Money
from ladder.values import BookingModel

_FIELDS = {
    Label.GUEST_PAID: kinds.GUEST_PAID,
    Label.AUTHORISED: kinds.AUTHORISED,
    Label.COMMISSION: kinds.COMMISSION,
}
_MODELS = {
    "property_collect": BookingModel.PROPERTY_COLLECT,
    "agency_collect": BookingModel.AGENCY_COLLECT,
}
# The senses that tell what an amount in prose is. Of two in one clause, the earlier here wins.
_ROLES = ("authorise", "commission", "net", "credit", "charged")
_UNNAMED = ""
_KINDS = {
    "authorise": kinds.AUTHORISED,
    "commission": kinds.COMMISSION,
    "charged": kinds.GUEST_PAID,
}
_CLAUSE_BREAKS = frozenset({",", ";", "and", "but", "so"})
_WORDS_AFTER = 5

_Roles = dict[str, list[tuple[AmountMention, Line]]]


def read_authorisation(context: Context) -> Findings:
    """Labelled fields are read first, and prose only for what they leave out."""
    lines = context.lines(Part.HEADER, Part.AUTHORISATION)
    prose = [line for line in lines if line.label not in {*_FIELDS, Label.REASON}]
    in_fields = [
        finding
        for line in lines
        if line.label in _FIELDS
        for finding in amounts_in_field(_FIELDS[line.label], line, context)
    ]
    yield from in_fields
    missing = set(_FIELDS.values()) - {finding.kind for finding in in_fields}
    if missing:
        yield from _amounts_in_prose(prose, missing, context)
    yield from _booking_model(prose)


def _booking_model(lines: list[Line]) -> Findings:
    labelled = [line for line in lines if line.label is Label.BOOKING_MODEL]
    for line in labelled:
        models = [model for sense, model in _MODELS.items() if line.meaning.means(sense)]
        yield from (Fact(kinds.BOOKING_MODEL, model, line.quote) for model in models)
        if not models and line.meaning.means("charged", "net", "agent"):
            yield unread(kinds.BOOKING_MODEL, line)
    if not labelled:
        yield from islice(_model_in_prose(lines), 1)


def _model_in_prose(lines: list[Line]) -> Findings:
    """An agency that collects has also "paid us", so any word of a net rate comes first."""
    for senses, model in (
        (("agency_collect", "net"), BookingModel.AGENCY_COLLECT),
        (("property_collect",), BookingModel.PROPERTY_COLLECT),
    ):
        for line in lines:
            if line.meaning.affirms(*senses):
                yield Fact(kinds.BOOKING_MODEL, model, line.quote, LIKELY)


def _amounts_in_prose(lines: list[Line], wanted: set[Kind[Money]], context: Context) -> Findings:
    # A demand is authorised too, and names a sum.
    lines = [line for line in lines if not line.meaning.means("demand")]
    roles = _roles(lines)
    if not roles["charged"] and context.is_loose:
        roles["charged"] = roles[_UNNAMED][:1]
    if not roles["authorise"]:
        roles["authorise"] = _authorised_by_reference(lines, roles) or roles["credit"][:1]
    if not roles["authorise"] and context.is_loose:
        # The sentence may have been taken for the settlement's, or share one with it.
        roles["authorise"] = _roles(context.lines(Part.SETTLEMENT, Part.INTAKE))["authorise"][:1]
    if not roles["authorise"] and context.is_loose and any(map(_authorises_it_all, lines)):
        roles["authorise"] = roles["charged"][:1]
    if not roles["charged"]:
        # "She paid us and we approved all 900": the one figure is both.
        roles["charged"] = [found for found in roles["authorise"] if _paid_in_full(found[1])]
    for role, kind in _KINDS.items():
        if kind in wanted:
            for mention, line in roles[role][:1] if role == "charged" else roles[role]:
                yield amount_found(kind, mention, line, context, LIKELY)


def _roles(lines: list[Line]) -> _Roles:
    """The amounts in each role. Those named in their own clause displace the others."""
    close: _Roles = defaultdict(list)
    distant: _Roles = defaultdict(list)
    for line in lines:
        for mention, before, after in line.meaning.words_around_amounts():
            leading, trailing = _role(_clause(before)), _role(_clause(after[:_WORDS_AFTER]))
            # In "a refund of 900 was authorised", the verb says more than the noun.
            is_approved = leading == "credit" and trailing == "authorise"
            if role := trailing if is_approved else leading or trailing:
                close[role].append((mention, line))
            elif role := _nearest_role(before) or _nearest_role(after):
                distant[role].append((mention, line))
            else:
                distant[_UNNAMED].append((mention, line))
    return defaultdict(list, distant | close)


def _authorises_it_all(line: Line) -> bool:
    """An approval that names neither a figure, a share nor the net is of what the guest paid."""
    return line.meaning.affirms("authorise") and not line.meaning.means("part", "net")


def _paid_in_full(line: Line) -> bool:
    return (
        line.meaning.means("charged")
        and line.meaning.means("whole")
        and not line.meaning.means("net")
    )


def _authorised_by_reference(lines: list[Line], roles: _Roles) -> list[tuple[AmountMention, Line]]:
    """An authorisation of "the same" or of "the net" points back at another amount."""
    for line in lines:
        meaning = line.meaning
        if meaning.means("authorise", "credit") and not (meaning.means("part") or line.is_question):
            if meaning.means("net") and roles["net"]:
                return roles["net"][:1]
            if meaning.means("whole") and not roles["credit"]:
                return roles["charged"][:1]
    return []


def _clause(words: Sequence[Word]) -> Sequence[Word]:
    breaks = (index for index, word in enumerate(words) if word.text in _CLAUSE_BREAKS)
    return words[: next(breaks, len(words))]


def _role(words: Sequence[Word]) -> str | None:
    return next((role for role in _ROLES if any(word.means(role) for word in words)), None)


def _nearest_role(words: Sequence[Word]) -> str | None:
    return next(filter(None, (_role([word]) for word in words)), None)
