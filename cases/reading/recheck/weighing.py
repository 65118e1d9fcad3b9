"""Weigh the two readers' grounded facts against each other, one kind at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cases.reading.recheck.grounding import DECIDING
from cases.reading.recheck.places import overlap
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_CLAIM, SURE_ENOUGH_TO_ROUTE
from ladder.evidence import distinct_credits
from ladder.facts import Basis, Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.reasons import Cause
from ladder.values import Credit

# The model's word, where the built-in reader abstained: never enough to claim or to clear.
MODEL_ALONE = 0.8
# The model's word against some weak evidence: the state follows it, and a person checks.
CONTESTED = 0.6
# The share of the built-in reader's doubt that is left when the model reads the same.
DOUBT_LEFT_BY_AGREEMENT = 1 / 3

# The built-in reader's silence on these is a finding of sorts: no duplicate, payment or clause.
_LOOKED_FOR = (kinds.DUPLICATE, kinds.CREDIT, *kinds.TERMS)
# No figure pins these to a sentence, so the same value from another sentence may be a guess.
_MEANINGS = (kinds.BOOKING_MODEL, kinds.DUPLICATE, kinds.MONEY_LEFT, kinds.COMMISSION_TERM)
# A model that believes everything agrees with every guess, and a guess at these can clear a case.
_CLEARING = (kinds.CREDIT, kinds.COMMISSION_TERM)
# Where the built-in reader only failed to read. What it read and objects to stays for a person.
_MODEL_MAY_ANSWER = (Cause.UNREAD, Cause.REJECTED, Cause.OTHER_LANGUAGE, Cause.LOW_CONFIDENCE)
_OTHER_WINDOW: dict[Kind[Any], Kind[Any]] = {
    kinds.PASS_THROUGH_WINDOW: kinds.CLAIM_WINDOW,
    kinds.CLAIM_WINDOW: kinds.PASS_THROUGH_WINDOW,
}


def weigh(built_in: Facts, model: Facts) -> Facts:
    stated = [fact for fact in built_in.stated if fact.kind not in DECIDING]
    doubts = [doubt for doubt in built_in.doubts if doubt.kind not in DECIDING]
    for kind in DECIDING:
        verdict = _Comparison(kind, built_in, model).verdict()
        stated += verdict.stated
        doubts += verdict.doubts
    return Facts(tuple(stated), tuple(dict.fromkeys(doubts)))


def _same(one: Fact[Any], other: Fact[Any]) -> bool:
    if one.kind is kinds.CREDIT:
        return one.value.amount == other.value.amount and overlap(one.quote, other.quote)
    return bool(one.value == other.value)


@dataclass(frozen=True)
class _Comparison:
    kind: Kind[Any]
    built_in: Facts
    model: Facts

    @cached_property
    def ours(self) -> list[Fact[Any]]:
        return self.built_in.of(self.kind)

    @cached_property
    def theirs(self) -> list[Fact[Any]]:
        not_money = [each.quote for each in self.built_in.doubts if each.cause is Cause.NOT_MONEY]
        return [
            fact
            for fact in self.model.of(self.kind)
            if not any(overlap(fact.quote, quote) for quote in not_money)
        ]

    def verdict(self) -> Facts:
        rejected = self.model.unread(self.kind)
        opposed = [fact for fact in self.ours if self._is_opposed(fact)]
        firm = [fact for fact in (*opposed, *self._crossed()) if self._is_firm(fact)]
        doubts = [doubt for doubt in self.built_in.doubts if doubt.kind is self.kind]
        if firm:
            disagreements = (Doubt(Cause.READERS_DISAGREE, self.kind, fact.quote) for fact in firm)
            return Facts(tuple(self.ours), (*disagreements, *doubts, *rejected))

        kept = [self._confirmed(fact) for fact in self.ours if fact not in opposed]
        added = [fact for fact in self.theirs if self._adds(fact)]
        remaining = [doubt for doubt in doubts if not self._answers(doubt)]
        if not (added or opposed or remaining != doubts):
            return Facts(tuple(kept), (*doubts, *rejected))

        # The whole kind now rests on the model: it could have hidden a conflict or a payment.
        contested = opposed or any(self._crossed()) or any(map(self._was_passed_over, added))
        certainty = CONTESTED if contested else MODEL_ALONE
        stated = tuple(
            replace(fact, basis=Basis.MODEL, certainty=min(fact.certainty, certainty))
            for fact in (*kept, *added)
        )
        translated = (
            replace(doubt, cause=Cause.TRANSLATED)
            for doubt in doubts
            if doubt.cause is Cause.OTHER_LANGUAGE and doubt not in remaining
        )
        nothing_left = () if stated else (Doubt(Cause.MODEL_ONLY, self.kind),)
        return Facts(stated, (*remaining, *translated, *rejected, *nothing_left))

    def _is_opposed(self, ours: Fact[Any]) -> bool:
        """Whether the model denies it. Leaving it out is no denial."""
        if any(_same(ours, theirs) for theirs in self.theirs):
            return False
        if self.kind is kinds.DUPLICATE:
            # The model has no way to deny a duplicate but to read the record and list none.
            return bool(self.model.of(kinds.MONEY_LEFT)) and not self._is_firm(ours)
        if self.kind is kinds.CREDIT and self._is_a_repeat(ours, self.theirs):
            return False
        if self._was_set_aside(ours) or self._taken_for_other_window(ours, self.model):
            return True
        rivals = [theirs for theirs in self.theirs if self._adds(theirs)]
        if self.kind.repeats:
            return any(overlap(ours.quote, rival.quote) for rival in rivals)
        # Stating just one side of a conflict tells only against a side that we are unsure of.
        return bool(rivals if self._is_firm(ours) else self.theirs)

    def _is_firm(self, fact: Fact[Any]) -> bool:
        return fact.certainty >= SURE_ENOUGH_TO_CLAIM

    def _crossed(self) -> Iterator[Fact[Any]]:
        """The built-in reader's windows that the model has read as this other kind."""
        if other := _OTHER_WINDOW.get(self.kind):
            for fact in self.built_in.of(other):
                if self._taken_for_other_window(fact, self.model):
                    yield fact

    @staticmethod
    def _taken_for_other_window(window: Fact[Any], reader: Facts) -> bool:
        other = _OTHER_WINDOW.get(window.kind)
        if not (other and window.quote) or periods_in(window.quote.text).count(window.value) > 1:
            return False
        return any(
            fact.value == window.value and overlap(fact.quote, window.quote)
            for fact in reader.of(other)
        )

    def _confirmed(self, ours: Fact[Any]) -> Fact[Any]:
        agrees = any(
            _same(ours, theirs)
            and (self.kind not in _MEANINGS or overlap(ours.quote, theirs.quote))
            for theirs in self.theirs
        )
        if not agrees or (self.kind in _CLEARING and ours.certainty < SURE_ENOUGH_TO_ROUTE):
            return ours
        return replace(ours, certainty=round(1 - (1 - ours.certainty) * DOUBT_LEFT_BY_AGREEMENT, 4))

    def _adds(self, theirs: Fact[Any]) -> bool:
        if self.kind is kinds.CREDIT and self._is_a_repeat(theirs, self.ours):
            return False
        return not any(_same(ours, theirs) for ours in self.ours)

    @staticmethod
    def _is_a_repeat(credit: Fact[Credit], others: list[Fact[Credit]]) -> bool:
        """An advice filed twice counts once, so it matters not which copy a reader cites."""
        return len(distinct_credits([*others, credit])) == len(distinct_credits(others))

    def _was_passed_over(self, theirs: Fact[Any]) -> bool:
        """Whether the built-in reader looked there for such a fact, and saw no sign of one."""
        unread = self.built_in.unread(self.kind)
        abstained = any(not doubt.quote or overlap(doubt.quote, theirs.quote) for doubt in unread)
        return not abstained and (self.kind in _LOOKED_FOR or bool(self.ours))

    def _was_set_aside(self, finding: Fact[Any] | Doubt) -> bool:
        return any(
            doubt.cause is Cause.MODEL_ONLY
            and doubt.kind is self.kind
            and overlap(doubt.quote, finding.quote)
            for doubt in self.model.doubts
        )

    def _answers(self, doubt: Doubt) -> bool:
        """Whether the model has said what the unread sentence holds."""
        if doubt.cause not in _MODEL_MAY_ANSWER:
            return False
        if doubt.quote is None:
            return bool(self.theirs)
        if self._was_set_aside(doubt) or any(overlap(doubt.quote, f.quote) for f in self.theirs):
            return True
        return any(
            overlap(doubt.quote, fact.quote) for fact in self.model.stated if self._explains(fact)
        )

    def _explains(self, fact: Fact[Any]) -> bool:
        """Whether the model's taking a sentence for this fact shows that it holds none of ours."""
        if self.kind is kinds.DUPLICATE:
            return fact.kind is kinds.MONEY_LEFT
        if self.kind in _OTHER_WINDOW and fact.kind is _OTHER_WINDOW[self.kind] and fact.quote:
            return len(periods_in(fact.quote.text)) == 1
        return self.kind not in _LOOKED_FOR and fact.kind in DECIDING and bool(self.theirs)
