"""RP-1 to RP-7. The first rung that fires gives the state."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from ladder import kinds
from ladder.commission import Commission, commission_by_rate
from ladder.enquiry import Enquiry, Undecided
from ladder.evidence import Payment, find_payment
from ladder.facts import Facts, Quote
from ladder.kinds import Kind
from ladder.money import Money
from ladder.periods import spell_date
from ladder.reasons import Cause, Reason
from ladder.states import State
from ladder.values import BookingModel, CommissionTerm, Pricing

# Beyond this share of the guest's price, the rest is likelier a fee kept than a mark-up.
LARGEST_MARK_UP = Decimal(35)

QUESTIONS = {
    "RP-1": "Was it refunded twice?",
    "RP-2": "Has the money left the property?",
    "RP-3": "What is the guest owed?",
    "RP-4": "Does commission explain a gap?",
    "RP-5": "Did the guest get what is owed?",
    "RP-6": "Is the intermediary out of time?",
    "RP-7": "Does the file decide?",
}


@dataclass(frozen=True, slots=True)
class Step:
    """One rung of the trace. `state` is set on the rung that fired."""

    rule: str
    finding: str
    kinds: tuple[str, ...] = ()
    state: State | None = None

    @property
    def question(self) -> str:
        return QUESTIONS[self.rule]

    @property
    def labels(self) -> list[str]:
        return [kinds.KINDS[name].label for name in self.kinds]


@dataclass(frozen=True, slots=True)
class _Outcome:
    finding: str
    state: State | None = None
    quote: Quote | None = None


class Climb:
    """One run up the ladder, and what it established on the way."""

    def __init__(self, facts: Facts, as_of: date) -> None:
        self._as_of = as_of
        self._ask = Enquiry(facts)
        self._owes_the_gross = False
        self.is_against_net = False
        self.mark_up: Money | None = None
        self._payment: Payment | None = None
        self.owed: Money | None = None
        self.trace: list[Step] = []
        self.state = State.UNDETERMINED
        self.quote: Quote | None = None
        self.obstacle: Reason | None = None
        self._run()

    @property
    def credited(self) -> Money | None:
        return self._payment.amount if self._payment else None

    @property
    def relied_on(self) -> list[Kind[Any]]:
        return list(dict.fromkeys(self._ask.asked))

    def _run(self) -> None:
        rungs = {
            "RP-1": self._duplicate,
            "RP-2": self._not_remitted,
            "RP-3": self._establish_owed,
            "RP-4": self._commission,
            "RP-5": self._compare,
            "RP-6": self._count_days,
        }
        for rule, rung in rungs.items():
            already_asked = len(self._ask.asked)
            try:
                outcome = rung()
            except Undecided as undecided:
                self.obstacle = undecided.reason
                self._record(rule, _Outcome("The file cannot answer this."), already_asked)
                self.trace.append(Step("RP-7", str(undecided), state=State.UNDETERMINED))
                return
            self._record(rule, outcome, already_asked)
            if outcome.state:
                self.state, self.quote = outcome.state, outcome.quote
                return

    def _record(self, rule: str, outcome: _Outcome, already_asked: int) -> None:
        used = dict.fromkeys(kind.name for kind in self._ask.asked[already_asked:])
        self.trace.append(Step(rule, outcome.finding, tuple(used), outcome.state))

    def _duplicate(self) -> _Outcome:
        duplicate = self._ask.find(kinds.DUPLICATE)
        if duplicate and duplicate.value:
            finding = "The same authorisation already stands against another remittance."
            return _Outcome(finding, State.DUPLICATE, duplicate.quote)
        return _Outcome("No earlier remittance of this authorisation is on file.")

    def _not_remitted(self) -> _Outcome:
        left = self._ask.need(kinds.MONEY_LEFT)
        if not left.value:
            return _Outcome("No money has left the property.", State.NOT_REMITTED, left.quote)
        return _Outcome("The property remitted the refund.")

    def _establish_owed(self) -> _Outcome:
        facts, authorised = self._ask.facts, self._ask.need(kinds.AUTHORISED).value
        model = self._ask.find(kinds.BOOKING_MODEL)
        collects, pricing = model.value if model else None, facts.agreed(kinds.PRICING)
        if collects is BookingModel.PROPERTY_COLLECT:
            finding = f"Property-collect: the guest is owed the {authorised} authorised."
        elif pricing is Pricing.COMMISSION and not (collects and self._states_a_net(authorised)):
            finding = f"Sold on commission: the guest is owed the {authorised} authorised."
        elif pricing is Pricing.NET and not self._ask.find(kinds.GUEST_PAID):
            self.is_against_net = True
            finding = (
                "Sold at a net rate, and the guest's price is not on file: "
                f"the guest is owed at least the {authorised} authorised."
            )
        elif collects or pricing:
            return self._establish_gross(authorised, pricing)
        elif (paid := self._ask.find(kinds.GUEST_PAID)) and paid.value == authorised:
            finding = f"Whoever collected, the guest is owed the {authorised} they paid."
        else:
            raise Undecided(Cause.MISSING, kinds.BOOKING_MODEL)
        self.owed = authorised
        return _Outcome(finding)

    def _states_a_net(self, authorised: Money) -> bool:
        gross, commission = map(self._ask.facts.agreed, (kinds.GUEST_PAID, kinds.COMMISSION))
        return bool(gross and commission and gross.minor - commission.minor == authorised.minor)

    def _establish_gross(self, authorised: Money, pricing: Pricing | None) -> _Outcome:
        gross = self._ask.need_money(kinds.GUEST_PAID, authorised.currency)
        margin = gross - authorised
        is_mark_up = (
            pricing is Pricing.NET
            and not self._ask.facts.of(kinds.COMMISSION)
            and not self._ask.facts.of(kinds.COMMISSION_RATE)
            and 0 < margin.minor <= gross.share(LARGEST_MARK_UP).minor
        )
        if is_mark_up:
            self.mark_up = margin
        elif margin.minor and not (commission := self._commission_on(gross)).explains(margin):
            detail = f"{authorised} against {gross} gross and {gross - commission.amount} net"
            raise Undecided(Cause.NEITHER_GROSS_NOR_NET, detail=detail)
        self.owed, self._owes_the_gross = gross, True
        return _Outcome(f"Agency-collect: the guest is owed the gross {gross} they paid.")

    def _commission_on(self, refund: Money) -> Commission:
        if self.mark_up:
            return Commission(self.mark_up)
        by_rate = commission_by_rate(self._ask.facts, refund)
        if by_rate and not self._ask.every(kinds.COMMISSION):
            self._ask.asked.append(kinds.COMMISSION_RATE)
            return by_rate
        return Commission(self._ask.need_money(kinds.COMMISSION, refund.currency))

    def _commission(self) -> _Outcome:
        assert self.owed
        self._payment = find_payment(self._ask, self.owed)
        if self._payment is None:
            return _Outcome("No payment to the guest is on file, so there is no gap to explain.")
        gap = self.owed - self._payment.amount
        if gap.minor <= 0:
            return _Outcome("The guest did not get less than is owed.")
        self._require_remitted_in_full(self.owed)
        if self.is_against_net:
            return _Outcome("A net rate holds no commission.")
        clause = self._ask.need(kinds.COMMISSION_TERM)
        if clause.value is CommissionTerm.REBATED:
            return _Outcome("The agreement gives commission back on a cancellation.")
        commission = self._commission_on(self.owed)
        if not commission.explains(gap, self._payment.leeway):
            if commission.lacks_its_base:
                raise Undecided(Cause.MISSING, kinds.GUEST_PAID, "commission is a share of it")
            return _Outcome(f"The intermediary may keep {commission.amount}, but the gap is {gap}.")
        finding = (
            f"The guest got {self._payment.amount} of {self.owed}. The gap of {gap} is exactly "
            "the commission, which the agreement lets the intermediary keep."
        )
        return _Outcome(finding, State.COMMISSION_RETAINED, clause.quote)

    def _compare(self) -> _Outcome:
        assert self.owed
        if self._payment is None:
            return _Outcome("There is no evidence of payment to compare.")
        credited, quote = self._payment.amount, self._payment.quote
        gap = self.owed - credited
        if self.is_against_net and gap.minor <= 0:
            finding = f"The guest got {credited}: at least the net rate, their price being unknown."
            return _Outcome(finding, State.PASSED_IN_FULL, quote)
        if gap.minor == 0:
            return _Outcome(f"The guest got the full {credited} owed.", State.PASSED_IN_FULL, quote)
        got = f"The guest got {credited} of the {self.owed} owed"
        if gap.minor > 0:
            return _Outcome(f"{got}: {gap} short, which no clause explains.", State.SHORT, quote)
        return _Outcome(f"{got}: {-gap} too much.", State.OVER, quote)

    def _count_days(self) -> _Outcome:
        assert self.owed
        self._require_remitted_in_full(self.owed)
        window = self._ask.need(kinds.PASS_THROUGH_WINDOW)
        remitted_on = self._ask.need(kinds.REMITTED_ON).value
        remitted_on = max(remitted_on, self._ask.facts.agreed(kinds.LAST_PART_ON) or remitted_on)
        known = self._ask.facts.agreed
        last_day = window.value.last_day(remitted_on, known(kinds.COUNTRY), known(kinds.WEEKEND))
        allowed = (
            f"Nothing shows that the guest was paid. The agreement allows {window.value} "
            f"from the remittance of {spell_date(remitted_on)}"
        )
        if self._as_of <= last_day:
            finding = f"{allowed}, up to and including {spell_date(last_day)}."
            return _Outcome(finding, State.WITHIN_TERMS, window.quote)
        finding = f"{allowed}, and that ended on {spell_date(last_day)}."
        return _Outcome(finding, State.PAST_TERMS, window.quote)

    def _require_remitted_in_full(self, owed: Money) -> None:
        if self._owes_the_gross:
            return
        remitted = self._ask.need_money(kinds.REMITTED, owed.currency)
        if remitted.minor < owed.minor:
            raise Undecided(Cause.UNDER_REMITTED, detail=f"{remitted} of {owed} was sent")
