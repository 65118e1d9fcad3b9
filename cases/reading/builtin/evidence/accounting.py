"""Whether all of a sentence is known to leave a credit whole.

A list of bad words never ends, so the burden lies the other way. Each word must be familiar from
harmless examples, the classifier must be sure of how they are put together, and each figure must
be explained.
"""

import textwrap
from collections.abc import Sequence

from cases.reading.builtin.context import Context
from cases.reading.builtin.evidence.statements import Shows, Statement
from cases.reading.builtin.familiarity import shown
from cases.reading.classifier import classifier
from cases.reading.layout.meaning import Says
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.facts import Doubt, Facts
from ladder.money import Money
from ladder.reasons import Cause
from ladder.values import BookingModel

_LONGEST_SHOWN = 200


def unaccounted(
    statement: Statement, credited: Sequence[Money], case: Facts, context: Context
) -> Doubt | None:
    """Only where the guest is short may it speak of what was kept back."""
    model, text = classifier("payment"), statement.meaning.masked_but_for_names
    line, gap = statement.line, _gap(credited[-1], case)
    harmless = ("whole", "part") if gap else ("whole",)
    chance, words = model.classify(text).sum(*harmless), model.unfamiliar(text, *harmless)
    others = {context.money(mention) for mention in statement.meaning.amounts} - {*credited}
    kept_back = {each.minor if each else -1 for each in others} - {credited[-1].minor + gap}
    commission = case.agreed(kinds.COMMISSION)
    adds_up = sum(kept_back) in {0, gap, gap and gap - (commission.minor if commission else 0)}
    if adds_up and chance >= SURE_ENOUGH_TO_CLAIM and not words:
        return None
    undoing = statement.shows[Shows.NO_MONEY] + (0 if gap else statement.says[Says.PART_PAID])
    if undoing > (chance if statement.meaning.amounts else SURE_ENOUGH_TO_CLAIM):
        return Doubt(Cause.NOT_MONEY, kinds.CREDIT, line.quote)
    part = shown(words) or textwrap.shorten(line.meaning.text, _LONGEST_SHOWN, placeholder=" …")
    return Doubt(Cause.UNACCOUNTED, kinds.CREDIT, line.quote, detail=part)


def _gap(credited: Money, case: Facts) -> int:
    """By how many minor units the guest is short."""
    is_net = case.agreed(kinds.BOOKING_MODEL) is BookingModel.AGENCY_COLLECT
    owed = case.agreed(kinds.GUEST_PAID if is_net else kinds.AUTHORISED)
    return max(owed.minor - credited.minor, 0) if owed else 0
