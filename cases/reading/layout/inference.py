"""Infer the parts of a loose file, such as a memo, a ticket or a mail thread.

Each sentence is scored for each part by the classifier and by the file's own captions. The best
path through those scores is taken, at a price for every change of part: writers keep to a subject.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from cases.reading.layout.fields import Label, field_of, label_of
from cases.reading.layout.headings import part_named
from cases.reading.layout.meaning import meaning_of
from cases.reading.layout.sections import Placed
from cases.reading.layout.spelling import word_list, words_of
from ladder.kinds import Part

_OF_A_REFUND = word_list("""
    refund refunded remit remitted remittance cancelled canceled cancellation booking bkg
    reservation authorised authorisation commission settlement guest hotel agency intermediary
    advice
""")
_FEWEST_REFUND_WORDS = 2

_FIELD_PARTS = {
    Label.GUEST_PAID: Part.AUTHORISATION,
    Label.AUTHORISATION: Part.AUTHORISATION,
    Label.AUTHORISED: Part.AUTHORISATION,
    Label.COMMISSION: Part.AUTHORISATION,
    Label.REASON: Part.AUTHORISATION,
    Label.REMITTED: Part.SETTLEMENT,
    Label.AGREEMENT: Part.TERMS,
    Label.INTAKE: Part.INTAKE,
}
_MOST_WORDS_IN_CAPTION = 12

# Scores and prices are natural logarithms of odds.
_LEAST_CHANCE = 0.001
_UNDER_HEADING = 1.7
_CAPTIONED = 3.0
_CHANGE_BETWEEN_PARAGRAPHS = 0.2
_CHANGE_IN_PARAGRAPH = 1.6
_CHANGE_AFTER_CAPTION = 3.0

_Scores = dict[Part, float]


def infer_parts(sentences: list[Placed]) -> list[Placed]:
    """Text that is not about a refund has no parts."""
    words = {word for sentence in sentences for word in words_of(sentence.quote.text)}
    if len(words & _OF_A_REFUND) < _FEWEST_REFUND_WORDS:
        return [replace(sentence, part=None) for sentence in sentences]
    prices = [0.0, *map(_price_of_change, sentences, sentences[1:])]
    parts = _best_path(list(_scores(sentences)), prices)
    return [
        replace(sentence, part=None if _only_frames(sentence, part) else part)
        for sentence, part in zip(sentences, parts, strict=True)
    ]


def _only_frames(sentence: Placed, part: Part) -> bool:
    """Whatever fits no other part falls to the header, so there only a label is telling."""
    return part is Part.HEADER and not label_of(sentence.quote.text)


def _scores(sentences: list[Placed]) -> Iterator[_Scores]:
    announced = None
    for sentence in sentences:
        text = _words(sentence)
        meaning = meaning_of(text)
        scores = {part: math.log(meaning.chance_of(part) + _LEAST_CHANCE) for part in Part}
        if part := _captioned(text):
            scores[part] += _CAPTIONED
        elif sentence is sentences[0] and _is_caption(text):
            scores[Part.HEADER] += _CAPTIONED
        if sentence.block.spaced and sentence.quote.start == sentence.block.quote.start:
            announced = None
        for above in {announced, sentence.part} - {Part.HEADER}:
            if above:
                scores[above] += _UNDER_HEADING
        announced = _announces(text) or announced
        yield scores


def _words(sentence: Placed) -> str:
    return " ".join(sentence.quote.text.split())


def _announces(text: str) -> Part | None:
    """The part that a caption says will follow it."""
    field = field_of(text)
    is_whole_field = field and field.label and field.value
    return _captioned(text) if _is_caption(text) and not is_whole_field else None


def _captioned(text: str) -> Part | None:
    """The part that the sentence's own label names, or that it names if it is a caption."""
    field = field_of(text)
    if field and field.label is Label.COMMISSION and not meaning_of(text).amounts:
        return None
    if field and field.label:
        return _FIELD_PARTS.get(field.label, Part.HEADER)
    caption = text if _is_caption(text) else field.caption if field else ""
    # A ticket calls each of its entries a comment or a note, whatever the entry holds.
    return part_named([word for word in words_of(caption) if word not in {"comment", "note"}])


def _is_caption(text: str) -> bool:
    short = len(text.split()) <= _MOST_WORDS_IN_CAPTION and not meaning_of(text).amounts
    return text.endswith(":") or (short and text[-1] not in '.!"”')


def _price_of_change(above: Placed, sentence: Placed) -> float:
    if _announces(_words(above)):
        return _CHANGE_AFTER_CAPTION
    return _CHANGE_IN_PARAGRAPH if sentence.block is above.block else _CHANGE_BETWEEN_PARAGRAPHS


def _best_path(scores: list[_Scores], prices: list[float]) -> list[Part]:
    """Viterbi's algorithm, where every change of part has the same price."""
    totals = dict.fromkeys(Part, 0.0)
    came_from: list[dict[Part, Part]] = []
    for score, price in zip(scores, prices, strict=True):
        leader = max(totals, key=totals.__getitem__)
        changed = totals[leader] - price
        came_from.append({part: part if totals[part] >= changed else leader for part in Part})
        totals = {part: max(totals[part], changed) + score[part] for part in Part}
    path = [max(totals, key=totals.__getitem__)]
    for step in reversed(came_from[1:]):
        path.append(step[path[-1]])
    return path[::-1]
