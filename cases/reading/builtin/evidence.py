"""Downstream evidence: which sentences show an amount credited to the guest on this booking."""

from dataclasses import dataclass, field

from cases.reading.builtin.context import Context, Line
from cases.reading.builtin.figures import clauses_around, possible_credits
from cases.reading.builtin.findings import (
    LIKELY,
    UNSURE,
    Finding,
    Findings,
    certainty_from,
    unread,
    unsure,
)
from cases.reading.builtin.references import KnownReferences
from cases.reading.layout.gist import Gist, Says
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.mentions.amounts import AmountMention
from ladder.values import Credit

# An amount is set aside as no evidence only where a word in its sentence bears that out.
_GROUNDS = {
    Says.ANNOUNCED: ("future",),
    Says.ASSURANCE: ("hearsay",),
    Says.ELSEWHERE: ("elsewhere",),
    Says.REVERSED: ("fail", "return"),
    Says.NOTHING: ("not", "still", "upstream", "request"),
}
_WARNINGS = ("future", "hearsay", "elsewhere", "fail", "not", "still", "upstream", "request")
_WORTH_A_LOOK = 0.25
_EVEN = 0.5
# How many credits back a repeat is looked for, which keeps a long file linear.
_RECALL = 20


def read_evidence(context: Context, known: KnownReferences) -> Findings:
    reader = _Reader(context, known)
    for line in context.lines(Part.EVIDENCE):
        if line.gist.amounts:
            reader.read_amounts(line)
        elif line.days_elapsed is None and not line.is_question:
            reader.read_remark(line)
    return reader.findings()


@dataclass
class _Reader:
    """Reads in order, since a sentence may repeat, explain or take back the one before."""

    context: Context
    known: KnownReferences
    credits: list[Fact[Credit]] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    # Lines that speak of a payment, and are a puzzle unless some other line names its amount.
    hints: list[Finding] = field(default_factory=list)

    def findings(self) -> Findings:
        yield from self.credits or self.hints
        yield from self.doubts

    def read_remark(self, line: Line) -> None:
        chances = _chances(line.gist)
        says = max(chances, key=chances.__getitem__)
        credited = _credited(chances)
        if self.credits and says is Says.ELSEWHERE and not line.gist.means("own_booking"):
            self.credits.pop()
            self.doubts.append(unsure(kinds.CREDIT, line))
        elif self.credits and _casts_doubt(line.gist, chances):
            self.doubts.append(unsure(kinds.CREDIT, line))
        elif credited > _EVEN and not line.gist.means("not", "future"):
            self.hints.append(unread(kinds.CREDIT, line))
        elif not _is_plainly_no_credit(line.gist, credited):
            self.hints.append(unsure(kinds.CREDIT, line))

    def read_amounts(self, line: Line) -> None:
        mentions = possible_credits(line.gist, alone=not self.credits)
        if not mentions:
            self.hints.append(unread(kinds.CREDIT, line))
        elif len({self.context.money(mention) for mention in mentions}) == 1 and (
            len(mentions) == 1 or len(self.known.others_in(line.gist)) < 2
        ):
            self._weigh(mentions[0], line.gist, line, ceiling=1.0)
        else:
            for mention, clause in zip(mentions, clauses_around(line.gist, mentions), strict=True):
                self._weigh(mention, clause, line, ceiling=UNSURE)

    def _weigh(self, mention: AmountMention, gist: Gist, line: Line, ceiling: float) -> None:
        if self.known.names_another_booking(gist):
            if not gist.means("elsewhere", "not", "booking"):
                self.hints.append(unsure(kinds.CREDIT, line))
            return
        chances = _chances(gist)
        says = max(chances, key=chances.__getitem__)
        credited = _credited(chances)
        if credited >= chances[says]:
            certainty = _certainty(gist, chances)
            if self.known.names_unknown_booking(gist):
                certainty = UNSURE
            on_guests_word = chances[Says.GUEST_WORD] > chances[Says.ADVICE]
            self._credit(mention, gist, line, min(certainty, ceiling), on_guests_word)
        elif says is Says.REVERSED or not gist.means(*_GROUNDS.get(says, ())):
            if not self._is_on_file(mention) or says is Says.REVERSED:
                self.doubts.append(unread(kinds.CREDIT, line))
        elif credited > _WORTH_A_LOOK or says is Says.ASSURANCE or self._denies_a_credit(says):
            self.doubts.append(unsure(kinds.CREDIT, line))

    def _credit(
        self, mention: AmountMention, gist: Gist, line: Line, certainty: float, on_guests_word: bool
    ) -> None:
        amount = self.context.money(mention)
        references = [] if on_guests_word else self.known.others_in(gist)
        several = gist.means("several")
        if amount is None or amount.minor <= 0 or (several and len(references) < 2):
            self.doubts.append(unread(kinds.CREDIT, line))
            return
        is_new = gist.means("further") and not gist.means("copy")
        restates = not (is_new or on_guests_word) and (gist.means("copy") or not references)
        if restates and self._is_on_file(mention):
            return
        days = list(filter(None, map(self.context.day_in_case, gist.dates)))
        certainty = min(certainty, self.context.certainty_of(mention))
        for reference in (references if several else references[:1]) or [""]:
            credit = Credit(amount, reference, min(days, default=None), on_guests_word)
            self.credits.append(Fact(kinds.CREDIT, credit, line.quote, certainty))

    def _is_on_file(self, mention: AmountMention) -> bool:
        amount = self.context.money(mention)
        return any(fact.value.amount == amount for fact in self.credits[-_RECALL:])

    def _denies_a_credit(self, says: Says) -> bool:
        return bool(self.credits) and says in {Says.NOTHING, Says.ELSEWHERE}


def _chances(gist: Gist) -> dict[Says, float]:
    groundless = [says for says, grounds in _GROUNDS.items() if not gist.means(*grounds)]
    return gist.chances_in(Part.EVIDENCE, groundless)


def _certainty(gist: Gist, chances: dict[Says, float]) -> float:
    """A credit is sure when its wording says that it was made, and nothing warns otherwise."""
    chance = _credited(chances)
    cites_a_paper = gist.means("paper", "shows") and bool(gist.references)
    made = (gist.affirms("done") or cites_a_paper) and not gist.means("upstream")
    if gist.means(*_WARNINGS):
        convincing = made and chance > 1 - _WORTH_A_LOOK
        return certainty_from(chance, corroborated=False) if convincing else UNSURE
    if made:
        return certainty_from(chance, corroborated=True) if chance > _EVEN else LIKELY
    return LIKELY if chances[Says.GUEST_WORD] > _EVEN else UNSURE


def _credited(chances: dict[Says, float]) -> float:
    return chances[Says.ADVICE] + chances[Says.GUEST_WORD]


def _casts_doubt(gist: Gist, chances: dict[Says, float]) -> bool:
    """Whether a remark after a credit may take it back, or make it only an announcement."""
    undoing = (Says.REVERSED, Says.ELSEWHERE, Says.ANNOUNCED)
    return any(chances[says] > _WORTH_A_LOOK and gist.means(*_GROUNDS[says]) for says in undoing)


def _is_plainly_no_credit(gist: Gist, credited: float) -> bool:
    if gist.means(*_WARNINGS):
        return credited < _EVEN
    return credited < _WORTH_A_LOOK or not gist.means("pay", "credit", "receive", "return", "paper")
