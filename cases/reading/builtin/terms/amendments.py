"""Which findings are in force, once drafts, expired terms and amendments are allowed for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from cases.reading.builtin.terms.findings import FAIRLY_SURE, UNSURE, Finding
from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier.vocabulary import Word, vocabulary
from ladder import kinds
from ladder.kinds import Kind
from ladder.mentions.dates import date_mentions, dates_in
from ladder.mentions.periods import periods_in

_NEGATION_REACH = 4
_OPENING = 3


class Standing(Enum):
    PLAIN = auto()
    AMENDING = auto()
    # An amendment that may not be in force yet.
    DOUBTFUL = auto()
    VOID = auto()


def in_force(
    findings: Sequence[Finding], passages: Sequence[Passage], near: date | None
) -> list[Finding]:
    standings = _standings(
        passages, {each.passage.position for each in findings if each.value}, near
    )
    by_passage = defaultdict(list)
    for finding in findings:
        by_passage[finding.passage.position].append(finding)
    current: dict[Kind[Any], list[Finding]] = defaultdict(list)
    amendments = []
    for passage, standing in zip(passages, standings, strict=True):
        if standing is Standing.PLAIN:
            for finding in by_passage[passage.position]:
                current[finding.kind].append(finding)
        elif standing is not Standing.VOID:
            amendments.append((passage, standing))
    for passage, standing in amendments:
        own = [each for each in by_passage[passage.position] if each.value or not each.fallback]
        for finding in own or list(_changes(passage, current)):
            _amend(current[finding.kind], finding, standing)
    return [finding for group in current.values() for finding in group]


def _amend(current: list[Finding], new: Finding, standing: Standing) -> None:
    """An amendment that names some other clause leaves this one standing, and in conflict."""
    named = new.passage.clause_numbers
    if standing is Standing.DOUBTFUL:
        current.append(replace(new, certainty=UNSURE))
        return
    left = [
        old
        for old in current
        if named and (own := old.passage.clause_numbers) and named.isdisjoint(own)
    ]
    if len(left) < len(current):
        new = replace(new, certainty=min(new.certainty, FAIRLY_SURE), fallback=False)
    current[:] = [*left, new]


def _changes(passage: Passage, current: dict[Kind[Any], list[Finding]]) -> Iterator[Finding]:
    """A bare change, such as "in clause 7, for 30 days read 21", takes the clause's meaning."""
    periods = periods_in(passage.text)
    for kind, group in current.items():
        for old in group[-1:]:
            if old.value in periods[:-1] or passage.clause_numbers & old.passage.clause_numbers:
                new = [period for period in periods if period != old.value]
                if new and kind is not kinds.COMMISSION_TERM:
                    yield Finding(kind, new[-1], passage, min(old.certainty, FAIRLY_SURE))
                elif not periods and passage.sentence is not old.passage.sentence:
                    yield Finding(kind, None, passage)


def _standings(passages: Sequence[Passage], telling: set[int], near: date | None) -> list[Standing]:
    """A passage that states no term may speak for the one after it, or the one before."""
    standings = [_standing(passage, near) for passage in passages]
    for first, second in pairwise(passages):
        one, other = first.position, second.position
        runs_on = first.sentence is second.sentence or _refers_back(second)
        if standings[other] is Standing.VOID and other not in telling:
            if standings[one] is not Standing.PLAIN or (runs_on and one in telling):
                standings[one] = Standing.VOID
        elif standings[one] is not Standing.PLAIN and one not in telling and other in telling:
            if runs_on or _leads_in(first) or standings[one] is not Standing.VOID:
                standings[other] = max(standings[one], standings[other], key=lambda s: s.value)
    return standings


def _standing(passage: Passage, near: date | None) -> Standing:
    words = _words(passage)
    senses = {sense for word in words for sense in word.senses}
    enacted = list(_enactments(words))
    is_document = not senses.isdisjoint({"amendment", "instrument", "proposed"})
    amends = "amendment" in senses or ("replace" in senses and bool(passage.clause_numbers))
    if (is_document or _refers_back(passage)) and enacted and not enacted[-1]:
        return Standing.VOID
    if "proposed" in senses:
        return (
            Standing.DOUBTFUL
            if enacted and words[-1].text != "signed" and "would" not in passage.text
            else Standing.VOID
        )
    if _has_ended(passage, words, senses):
        return Standing.VOID
    if not amends:
        return Standing.PLAIN
    starts_later = near and any(day > near for day in dates_in(passage.text))
    return Standing.DOUBTFUL if starts_later or "future" in senses else Standing.AMENDING


def _enactments(words: Sequence[Word]) -> Iterator[bool]:
    """For each word such as "signed" or "in force", whether it is affirmed."""
    for index, word in enumerate(words):
        if word.means("enacted"):
            before = words[max(index - _NEGATION_REACH, 0) : index]
            yield not any(each.means("negation") for each in before)


def _has_ended(passage: Passage, words: Sequence[Word], senses: set[str]) -> bool:
    if "ended" in senses and (
        not senses.isdisjoint({"amendment", "instrument"}) or date_mentions(passage.text)
    ):
        return True
    former = any(
        first.means("former") and second.means("instrument", "clause")
        for first, second in pairwise(words)
    )
    return (former or "formerly" in senses) and senses.isdisjoint({"amendment", "replace"})


def _refers_back(passage: Passage) -> bool:
    return any(word.means("anaphor") for word in _words(passage)[:_OPENING])


def _leads_in(passage: Passage) -> bool:
    return any(word.means("lead_in") or word.text == ":" for word in _words(passage)[-2:])


def _words(passage: Passage) -> Sequence[Word]:
    return vocabulary("grammar", "amendments").read(passage.text)
