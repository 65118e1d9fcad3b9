"""Each period in an agreement, with its own words and the event from which it runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from cases.reading.builtin.terms.passages import Passage
from cases.reading.builtin.terms.starts import Start, start_of, starting_phrase
from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.values.mentions.periods import period_mentions
from ladder.periods import Period

_JOINT = re.compile(r",? (?:and|but|while|whereas) |[,;] ")
_OUTGOING = re.compile(
    r"\b(?:instead of|in place of|rather than|in lieu of|not|was|previously|formerly|from)"
    r"\W(?:the )?(?:former |previous |original )?$"
)


@dataclass(frozen=True, slots=True)
class Limit:
    """It has two periods where words and figures disagree.

    `after` and `senses` leave out the words that name its start.
    """

    passage: Passage
    periods: tuple[Period, ...]
    text: str
    before: Sequence[Word]
    after: Sequence[Word]
    senses: frozenset[str]
    start: Start


def find_limits(passages: Sequence[Passage]) -> Iterator[Limit]:
    read = classifier("windows").vocabulary.read
    start = Start.UNSTATED
    for passage in passages:
        for periods, before, spelt, after in _shares(passage.text):
            words_before, words_after = read(before), read(after)
            start = start_of(words_before, words_after, previous=start)
            phrase = starting_phrase(words_after)
            rest = [*words_after[: phrase.start], *words_after[phrase.stop :]]
            senses = senses_of([*words_before, *rest])
            text = before + spelt + after
            yield Limit(passage, periods, text, words_before, rest, senses, start)


def _shares(text: str) -> Iterator[tuple[tuple[Period, ...], str, str, str]]:
    """Cut the text between its periods. One that another replaces gets no share."""
    by_span = groupby(period_mentions(text), key=lambda mention: (mention.start, mention.end))
    periods = {span: tuple(each.period for each in mentions) for span, mentions in by_span}
    after_others = [0, *(end for _, end in periods)]
    spans = [
        (start, end)
        for (start, end), since in zip(periods, after_others, strict=False)
        if len(periods) == 1 or not _OUTGOING.search(text, since, start)
    ]
    cuts = [_cut(text, end, start) for (_, end), (start, _) in pairwise(spans)]
    for (start, end), (left, right) in zip(spans, pairwise([0, *cuts, len(text)]), strict=False):
        yield periods[start, end], text[left:start], text[start:end], text[end:right]


def _cut(text: str, start: int, end: int) -> int:
    """At the strongest joint: ", and" before "and" before a comma."""
    joints = _JOINT.finditer(text, start, end)
    strongest = max(joints, key=lambda joint: len(joint[0]), default=None)
    return strongest.start() if strongest else start
