"""The pass-through window and the claim window, among an agreement's many periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

from cases.reading.builtin.terms.findings import FAIRLY_SURE, LIKELY, SURE, UNSURE, Finding
from cases.reading.builtin.terms.passages import Passage
from cases.reading.builtin.terms.starts import Start, start_of
from cases.reading.classifier import Verdict, classifier
from cases.reading.classifier.vocabulary import Word
from ladder import kinds
from ladder.kinds import Kind
from ladder.mentions.periods import period_mentions
from ladder.periods import Period

_LABELS: dict[Kind[Period], str] = {
    kinds.PASS_THROUGH_WINDOW: "guest-payment",
    kinds.CLAIM_WINDOW: "claim",
}
_CERTAINTY_BY_START = {
    Start.REMITTANCE: SURE,
    Start.IMPLIED_REMITTANCE: FAIRLY_SURE,
    Start.UNSTATED: LIKELY,
    Start.UNCLEAR: UNSURE,
}
_CONVINCING, _PROBABLE, _POSSIBLE, _CONCEIVABLE = 0.85, 0.55, 0.25, 0.03
_JOINT = re.compile(r",? (?:and|but|while|whereas) |, ")
_OUTGOING = re.compile(r"\b(?:instead of|in place of|rather than|in lieu of|not|was)\W+(?:the )?$")


@dataclass(frozen=True, slots=True)
class _Limit:
    """A period with its share of the passage."""

    periods: list[Period]
    text: str
    before: Sequence[Word]
    after: Sequence[Word]


def find_windows(passages: Sequence[Passage]) -> Iterator[Finding]:
    for previous, passage in zip([None, *passages], passages, strict=False):
        limits = list(_limits(passage.text))
        for limit in limits:
            yield from _place(limit, passage, previous)
        if not limits:
            yield from _unmeasured(passage)


def _limits(text: str) -> Iterator[_Limit]:
    """Cut the passage between its periods, so that each is judged by its own words."""
    read = classifier("windows").vocabulary.read
    by_span = groupby(period_mentions(text), key=lambda mention: (mention.start, mention.end))
    periods = {span: [mention.period for mention in mentions] for span, mentions in by_span}
    cuts = [_cut(text, end, start) for (_, end), (start, _) in pairwise(periods)]
    for (start, end), (left, right) in zip(periods, pairwise([0, *cuts, len(text)]), strict=False):
        if not (cuts and _OUTGOING.search(text, left, start)):
            before, after = read(text[left:start]), read(text[end:right])
            yield _Limit(periods[start, end], text[left:right], before, after)


def _cut(text: str, start: int, end: int) -> int:
    joints = list(_JOINT.finditer(text, start, end))
    return max(joints, key=lambda joint: len(joint[0])).start() if joints else start


def _place(limit: _Limit, passage: Passage, previous: Passage | None) -> Iterator[Finding]:
    start = start_of(limit.before, limit.after)
    if start is Start.OTHER_EVENT:
        return
    verdict, ceiling = _purpose(limit, passage, previous)
    kind = max(_LABELS, key=lambda kind: verdict[_LABELS[kind]])
    chance = verdict[_LABELS[kind]]
    from_remittance = start in {Start.REMITTANCE, Start.IMPLIED_REMITTANCE}
    if kind is kinds.PASS_THROUGH_WINDOW and _binds_the_property(limit.before):
        return
    if chance < (_POSSIBLE if from_remittance else _PROBABLE) or not _about_refunds(limit, start):
        least = _CONCEIVABLE if from_remittance else _POSSIBLE
        possible = (kind for kind, label in _LABELS.items() if verdict[label] >= least)
        yield from (Finding(kind, None, passage, fallback=True) for kind in possible)
        return
    hoped_for = any(word.means("hope") for word in limit.before)
    weak = hoped_for or chance < _PROBABLE or start is Start.UNCLEAR
    certainty = min(_CERTAINTY_BY_START[start], _certainty(kind, chance, limit), ceiling)
    for period in limit.periods:
        finding = Finding(kind, period, passage, certainty, fallback=weak)
        yield replace(finding, certainty=UNSURE) if weak else finding


def _purpose(limit: _Limit, passage: Passage, previous: Passage | None) -> tuple[Verdict, float]:
    """Where a period's own words say too little, those around it are heard, at some cost."""
    classify = classifier("windows").classify
    own = classify(limit.text)
    words = [*limit.before, *limit.after]
    if own.probability >= _CONVINCING and own.label != "other":
        return own, SURE
    if any(word.means("other_business") for word in words):
        return own, SURE
    if limit.text != passage.text:
        wider = classify(passage.text)
    elif previous and not any(period_mentions(previous.text)) and _leans_back(words):
        wider = classify(f"{previous.text} {passage.text}")
    else:
        return own, SURE
    return (wider, LIKELY) if wider["other"] < own["other"] > _POSSIBLE else (own, SURE)


def _leans_back(words: Sequence[Word]) -> bool:
    return any(word.means("anaphor") for word in words)


def _about_refunds(limit: _Limit, start: Start) -> bool:
    """A period that does not run from a payment must at least keep clear of other business."""
    words = [*limit.before, *limit.after]
    if any(word.means("refund", "pass_on") for word in words):
        return True
    return start is Start.REMITTANCE or not any(word.means("other_business") for word in words)


def _binds_the_property(before: Sequence[Word]) -> bool:
    """As in "the Hotel shall refund"."""
    return any(
        subject.means("property") and modal.means("modal") and verb.means("pay", "refund")
        for subject, modal, verb in zip(before, before[1:], before[2:], strict=False)
    )


def _certainty(kind: Kind[Any], chance: float, limit: _Limit) -> float:
    """The classifier's word counts for more when the clause has the words that it should."""
    senses = {sense for word in (*limit.before, *limit.after) for sense in word.senses}
    if kind is kinds.CLAIM_WINDOW:
        grounded = bool(senses & {"claim", "bar", "raise"})
    else:
        grounded = bool(senses & {"guest", "pass_on", "refund"}) and "claim" not in senses
    if chance >= _CONVINCING:
        return SURE if grounded else LIKELY
    return LIKELY if grounded else UNSURE


def _unmeasured(passage: Passage) -> Iterator[Finding]:
    """A limit in hours, or one that is garbled, is unread. "Promptly" is no limit at all."""
    model = classifier("windows")
    if "time_unit" in model.vocabulary.senses_in(passage.text):
        verdict = model.classify(passage.text)
        for kind, label in _LABELS.items():
            if verdict[label] >= _CONVINCING:
                yield Finding(kind, None, passage, fallback=True)
