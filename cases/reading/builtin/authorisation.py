"""The booking's model and figures: what the guest paid, what was authorised, the commission."""

import re
from dataclasses import replace

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import (
    GUESSED,
    WORTH_A_LOOK,
    Finding,
    Findings,
    amounts_in_field,
    amounts_in_prose,
    gather,
    unread,
)
from cases.reading.builtin.line import Line
from cases.reading.classifier import classifier
from cases.reading.layout.fields import Label
from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.kinds import Kind, Part
from ladder.money import Money
from ladder.values import BookingModel

# Each figure with the label of its field, and its role in prose.
_FIGURES = (
    (kinds.GUEST_PAID, Label.GUEST_PAID, "paid"),
    (kinds.AUTHORISED, Label.AUTHORISED, "authorised"),
    (kinds.COMMISSION, Label.COMMISSION, "commission"),
)
_BETWEEN_PHRASES = re.compile(r"[,;()]| and ")
_NOT_PROSE = {Label.REASON, *(label for _, label, _ in _FIGURES)}


def read_authorisation(context: Context) -> Findings:
    """Labelled fields are read first, and prose only for what they leave out."""
    lines = context.lines(Part.HEADER, Part.AUTHORISATION)
    prose = [line for line in lines if line.label not in _NOT_PROSE]
    # Where parts are guessed, a sentence that belongs to two is in only one.
    elsewhere = context.lines(Part.SETTLEMENT, Part.INTAKE, Part.TERMS) if context.is_loose else []
    figures = gather(
        finding
        for kind, label, role in _FIGURES
        for finding in _in_fields(kind, label, lines, context)
        or list(amounts_in_prose(kind, role, prose, context))
        or amounts_in_prose(kind, role, elsewhere, context)
    )
    yield from figures.stated
    yield from figures.doubts
    yield from _by_reference(figures, lines if context.is_loose else prose, context)
    yield from _booking_model(lines)


def _in_fields(
    kind: Kind[Money], label: Label, lines: list[Line], context: Context
) -> list[Finding]:
    fields = (line for line in lines if line.label is label)
    return [finding for line in fields for finding in amounts_in_field(kind, line, context)]


def _by_reference(figures: Facts, lines: list[Line], context: Context) -> Findings:
    """ "We approved all of it", or "the net", gives one figure by another."""
    paid, authorised = figures.of(kinds.GUEST_PAID), figures.of(kinds.AUTHORISED)
    if paid and authorised:
        return
    whole, net = (_likeliest(label, lines)[0] for label in ("all-authorised", "net-authorised"))
    if authorised:
        other, kind, chance = authorised, kinds.GUEST_PAID, whole
    elif net > whole:
        other = gather(amounts_in_prose(kinds.AUTHORISED, "net", lines, context)).of(
            kinds.AUTHORISED
        )
        kind, chance = kinds.AUTHORISED, net
    else:
        other, kind, chance = paid, kinds.AUTHORISED, max(whole, GUESSED * context.is_loose)
    if other and chance >= 1 - chance and not figures.unread(kind):
        yield replace(other[0], kind=kind, certainty=round(min(chance, other[0].certainty), 2))


def _booking_model(lines: list[Line]) -> Findings:
    labelled = [line for line in lines if line.label is Label.BOOKING_MODEL]
    for group in [[line] for line in labelled] or [lines]:
        found = {model: _likeliest(model, group) for model in BookingModel}
        other, model = sorted(found, key=lambda model: found[model][0])
        chance, line = found[model]
        if line and chance > 1 - chance:
            certainty = chance * chance / (chance + found[other][0])
            yield Fact(kinds.BOOKING_MODEL, model, line.quote, round(certainty, 2))
        elif line and labelled and chance > WORTH_A_LOOK:
            yield unread(kinds.BOOKING_MODEL, line)


def _likeliest(label: str, lines: list[Line]) -> tuple[float, Line | None]:
    chances = (
        (classifier("booking").classify(text)[label], line)
        for line in lines
        for text in _phrases(line)
    )
    return max(chances, key=lambda each: each[0], default=(0, None))


def _phrases(line: Line) -> set[str]:
    """A few words may say it in a long sentence, so each phrase is also judged alone."""
    if line.field and line.label is Label.BOOKING_MODEL:
        return {line.field.value}
    return {line.meaning.masked, *_BETWEEN_PHRASES.split(line.meaning.masked)}
