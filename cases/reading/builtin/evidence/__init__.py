"""Downstream evidence: which sentences show an amount credited to the guest on this booking."""

from dataclasses import dataclass, field

from cases.reading.builtin.context import Context
from cases.reading.builtin.currency import currencies_named
from cases.reading.builtin.evidence.figures import clauses_around, possible_credits
from cases.reading.builtin.evidence.wording import Wording
from cases.reading.builtin.findings import LIKELY, SURE, UNSURE, Findings, unread, unsure
from cases.reading.builtin.line import Line
from cases.reading.builtin.parties import names_a_stranger
from cases.reading.builtin.references import KnownReferences
from cases.reading.layout.meaning import Meaning, Says
from cases.values.mentions.amounts import AmountMention
from ladder import kinds
from ladder.facts import Doubt, Fact
from ladder.kinds import Part
from ladder.money import Money
from ladder.values import Credit


def read_evidence(context: Context, known: KnownReferences) -> Findings:
    reader = _Reader(context, known)
    for line in context.lines(Part.EVIDENCE):
        if line.meaning.amounts:
            reader.read_amounts(line)
        elif line.days_elapsed is None and not line.is_question:
            reader.read_remark(line)
    yield from reader.credits or reader.puzzles
    yield from reader.doubts


@dataclass
class _Reader:
    """Reads in order, since a sentence may repeat, explain or take back the one before.

    `puzzles` are sentences about a payment that matter only if no other names its amount.
    """

    context: Context
    known: KnownReferences
    credits: list[Fact[Credit]] = field(default_factory=list)
    amounts_seen: set[Money] = field(default_factory=set)
    puzzles: list[Doubt] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def read_remark(self, line: Line) -> None:
        wording = Wording.of(line.meaning)
        if self.credits and wording.may_undo_a_credit:
            if wording.says is Says.ELSEWHERE and not line.meaning.means("own_booking"):
                self.amounts_seen.discard(self.credits.pop().value.amount)
            self.doubts.append(unsure(kinds.CREDIT, line))
        elif self.credits and wording.may_add_to_a_credit:
            self.doubts.append(unsure(kinds.CREDIT, line))
        elif wording.reports_a_payment and self._may_hide_an_amount(line.meaning):
            self.puzzles.append(unread(kinds.CREDIT, line))
        elif wording.reports_a_payment or not wording.is_plainly_no_payment:
            self.puzzles.append(unsure(kinds.CREDIT, line))

    def _may_hide_an_amount(self, meaning: Meaning) -> bool:
        """A paper is cited, or a figure stands there that we could not read as money."""
        return bool(self.known.others_in(meaning)) or any(
            mention.text.replace(".", "").isdigit() for mention in meaning.references
        )

    def read_amounts(self, line: Line) -> None:
        mentions = possible_credits(line.meaning, alone=not self.credits)
        if len(mentions) > 1 and (news := self._beside_the_sum_due(mentions, line.meaning)):
            self._weigh(news, line.meaning, line, at_most=LIKELY)
            return
        if not mentions:
            self.puzzles.append(unread(kinds.CREDIT, line))
            if (
                self.credits
                and line.meaning.affirms("credit")
                and line.meaning.means("guest", "card")
            ):
                # What was deducted may since have been paid after all.
                self.doubts.append(unsure(kinds.CREDIT, line))
        elif self._are_one_sum(mentions, line.meaning):
            self._weigh(mentions[0], line.meaning, line, at_most=SURE)
        else:
            for mention, clause in zip(
                mentions, clauses_around(line.meaning, mentions), strict=True
            ):
                self._weigh(mention, clause, line, at_most=UNSURE)

    def _beside_the_sum_due(
        self, mentions: list[AmountMention], meaning: Meaning
    ) -> AmountMention | None:
        """The one new amount, where the others only recall what the guest was to get."""
        recalled = {
            self.context.money(mention)
            for line in self.context.lines(Part.AUTHORISATION, Part.SETTLEMENT)
            for mention in line.meaning.amounts
        }
        news = [
            mention
            for mention, clause in zip(mentions, clauses_around(meaning, mentions), strict=True)
            if self.context.money(mention) not in recalled or clause.affirms("done")
        ]
        return news[0] if len(news) == 1 and len(self.known.others_in(meaning)) <= 1 else None

    def _are_one_sum(self, mentions: list[AmountMention], meaning: Meaning) -> bool:
        """The same figure twice is one sum, unless there are two advices to go with it."""
        alike = len(set(map(self.context.money, mentions))) == 1
        return alike and (len(mentions) == 1 or len(self.known.others_in(meaning)) <= 1)

    def _weigh(self, mention: AmountMention, meaning: Meaning, line: Line, at_most: float) -> None:
        wording = Wording.of(meaning)
        if self.known.names_another_booking(meaning):
            if not meaning.means("elsewhere", "not", "booking"):
                self.puzzles.append(unsure(kinds.CREDIT, line))
        elif wording.shows_a_credit:
            is_a_strangers = names_a_stranger(meaning, self.context)
            if is_a_strangers and not self.known.names_this_booking(meaning):
                self.doubts.append(unsure(kinds.CREDIT, line))
                return
            # A second credit makes the case undetermined, so it must plainly be one.
            is_vague = self.credits and not _is_plainly_a_credit(meaning)
            if is_a_strangers or is_vague or self.known.names_unknown_booking(meaning):
                at_most = UNSURE
            self._credit(mention, wording, line, at_most)
        else:
            self._set_aside(mention, wording, line)

    def _set_aside(self, mention: AmountMention, wording: Wording, line: Line) -> None:
        explained = wording.has_grounds or self.context.money(mention) in self.amounts_seen
        denies_a_credit = bool(self.credits) and wording.says in {Says.NOTHING, Says.ELSEWHERE}
        if wording.says is Says.REVERSED or not explained:
            self.doubts.append(unread(kinds.CREDIT, line))
        elif wording.has_grounds and (wording.may_yet_be_a_credit or denies_a_credit):
            self.doubts.append(unsure(kinds.CREDIT, line))

    def _credit(self, mention: AmountMention, wording: Wording, line: Line, at_most: float) -> None:
        meaning, amount = wording.meaning, self.context.money(mention)
        references = [] if wording.on_guests_word else self.known.others_in(meaning)
        several = meaning.means("several")
        is_clear = amount and amount.minor > 0 and not _may_be_foreign(mention, amount, meaning)
        if not (amount and is_clear) or (several and len(references) <= 1):
            self.doubts.append(unread(kinds.CREDIT, line))
            return
        is_new = not meaning.means("copy") and bool(references or meaning.means("further"))
        day = min(filter(None, map(self.context.calendar.day_in_case, meaning.dates)), default=None)
        if amount in self.amounts_seen and not (is_new or wording.on_guests_word):
            days = {fact.value.credited_on for fact in self.credits}
            advices = {fact.value.reference for fact in self.credits}
            is_a_copy = meaning.means("copy") and advices.issuperset(references)
            if day and days.isdisjoint({day, None}) and not is_a_copy:
                self.doubts.append(unsure(kinds.CREDIT, line))
            return
        self.amounts_seen.add(amount)
        certainty = min(at_most, wording.certainty_of_credit, self.context.certainty_of(mention))
        for reference in (references if several else references[:1]) or [""]:
            credit = Credit(amount, reference, day, wording.on_guests_word)
            self.credits.append(Fact(kinds.CREDIT, credit, line.quote, certainty))


def _may_be_foreign(mention: AmountMention, amount: Money, meaning: Meaning) -> bool:
    """A bare figure is in the case's currency, unless its sentence names another."""
    return not mention.currencies and bool(set(currencies_named(meaning.text)) - {amount.currency})


def _is_plainly_a_credit(meaning: Meaning) -> bool:
    return meaning.means("guest", "card", "credit", "further") or (
        meaning.means("paper") and meaning.means("done")
    )
