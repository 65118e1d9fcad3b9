"""What becomes of commission after a cancellation, and its rate."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.terms.findings import EVEN, LIKELY, POSSIBLE, Finding
from cases.reading.builtin.terms.passages import Passage, shares_of
from cases.reading.classifier import classifier
from cases.values.mentions.percentages import percentage_mentions
from ladder import kinds
from ladder.values import CommissionRate, CommissionTerm


def find_commission(passages: Sequence[Passage]) -> list[Finding]:
    """A passage that does not name the commission counts only for want of one that does."""
    senses_in = classifier("commission").vocabulary.senses_in
    named = list(_findings([each for each in passages if "commission" in senses_in(each.text)]))
    return named if any(each.chance >= EVEN for each in named) else list(_findings(passages))


def _findings(passages: Sequence[Passage]) -> Iterator[Finding]:
    for passage in passages:
        verdict = classifier("commission").classify(passage.text)
        on_point = 1 - verdict["silent"]
        # A question decides nothing.
        if on_point < POSSIBLE or passage.text.endswith("?"):
            continue
        term = max(CommissionTerm, key=verdict.__getitem__)
        if verdict["conditional"] >= on_point * LIKELY:
            yield Finding(kinds.COMMISSION_TERM, None, passage, on_point)
        else:
            # Its parts are searched for a condition later, and far more closely.
            chance = verdict.among(*CommissionTerm, "silent")[term]
            yield Finding(kinds.COMMISSION_TERM, term, passage, chance, passage.text)


def find_rates(passages: Sequence[Passage]) -> Iterator[Finding]:
    for passage in passages:
        mentions = [
            (each.per_cent, each.start, each.end) for each in percentage_mentions(passage.text)
        ]
        for share in shares_of(passage.text, mentions):
            chance = classifier("rates").classify(share.text)["commission"]
            for per_cent in share.values:
                yield Finding(kinds.COMMISSION_RATE, CommissionRate(per_cent), passage, chance)
