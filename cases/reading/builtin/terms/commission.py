"""The clause on commission after a cancellation: whether a passage is one, and how surely."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cases.reading.builtin.terms.entitlement import outcomes
from cases.reading.builtin.terms.findings import FAIRLY_SURE, LIKELY, SURE, UNSURE, Finding
from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier import Verdict, classifier
from cases.reading.classifier.vocabulary import Word
from ladder import kinds
from ladder.values import CommissionTerm

_CONVINCING, _PROBABLE, _POSSIBLE = 0.85, 0.6, 0.3


def find_commission(passages: Sequence[Passage]) -> Iterator[Finding]:
    model = classifier("commission")
    earlier: frozenset[str] = frozenset()
    for passage in passages:
        senses = model.vocabulary.senses_in(passage.text)
        words = model.vocabulary.read(passage.text)
        if _may_be_the_clause(senses, words):
            yield from _weigh(passage, words, senses, earlier)
        earlier = senses


def _may_be_the_clause(senses: frozenset[str], words: Sequence[Word]) -> bool:
    if "silence" in senses or senses.isdisjoint({"commission", "cancellation", "hold", "only"}):
        return False
    if "cancellation" in senses:
        return not _only_the_property_cancels(words)
    return "no_show" not in senses or "only" in senses


def _only_the_property_cancels(words: Sequence[Word]) -> bool:
    telling = [word for word in words if word.text not in {"the", "by"}]
    neighbours = [pair for pair in pairwise(telling) if any(w.means("cancellation") for w in pair)]
    by_property = any(
        (first.means("property") and second.text == "cancels")
        or (first.text in {"cancelled", "canceled"} and second.means("property"))
        for first, second in neighbours
    )
    return by_property and not any(w.means("guest") for pair in neighbours for w in pair)


def _weigh(
    passage: Passage, words: Sequence[Word], senses: frozenset[str], earlier: frozenset[str]
) -> Iterator[Finding]:
    verdict = classifier("commission").classify(passage.text)
    grounds = outcomes(words) if "commission" in senses else set()
    relevance = 1 - verdict["silent"]
    occasion = {"cancellation", "refund"}
    exclusive = "only" in senses and grounds == {CommissionTerm.REBATED}
    on_point = "commission" in senses and (exclusive or not senses.isdisjoint(occasion))
    follows_on = not earlier.isdisjoint(occasion) and "stay" not in senses
    if len(grounds) == 1 and (on_point or relevance >= (_POSSIBLE if follows_on else _PROBABLE)):
        [term] = grounds
        certainty = _cross_check(term, verdict)
        if "exception" in senses and not exclusive:
            certainty = UNSURE
        if not on_point:
            certainty = min(certainty, LIKELY if follows_on else UNSURE)
        yield Finding(kinds.COMMISSION_TERM, term, passage, certainty, fallback=not on_point)
    elif on_point or relevance >= _PROBABLE:
        guess = CommissionTerm(verdict.label) if relevance > 0.5 < verdict.probability else None
        convinced = verdict.probability >= _CONVINCING and len(grounds) < 2
        binding = on_point and relevance >= _PROBABLE and len(grounds) > 1
        yield Finding(
            kinds.COMMISSION_TERM, guess if convinced else None, passage, fallback=not binding
        )


def _cross_check(term: CommissionTerm, verdict: Verdict) -> float:
    """How far the classifier bears out the analysis."""
    if verdict["silent"] >= _CONVINCING:
        return UNSURE
    support = verdict[term] / (1 - verdict["silent"])
    if support >= _CONVINCING:
        return SURE
    if support >= _PROBABLE:
        return FAIRLY_SURE
    return LIKELY if support >= _POSSIBLE else UNSURE
