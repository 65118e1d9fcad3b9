import json

from hypothesis import given, settings
from hypothesis import strategies as st

from ladder import kinds
from ladder.decide import decide
from ladder.decision import Decision
from ladder.facts import Doubt, Facts
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.policy import default_policy
from ladder.reasons import Cause
from ladder.states import State
from ladder.values import BookingModel, CommissionTerm, Credit, Demand, Flag
from tests.support.planted_facts import day, facts

days = st.integers(-5, 200).map(day)
amounts = st.builds(
    Money, st.sampled_from([0, 5000, 45000, 50000, 51000]), st.sampled_from(["EUR"] * 8 + ["JPY"])
)
periods = st.builds(Period, st.integers(1, 60), st.sampled_from(Unit))
credits = st.builds(
    Credit, amounts, st.sampled_from(["", "A", "B"]), st.none() | days, st.booleans()
)
VALUES = {
    "booking_model": st.sampled_from(BookingModel),
    "commission_term": st.sampled_from(CommissionTerm),
    "credit": credits,
    "remitted_on": days,
    **dict.fromkeys(["guest_paid", "authorised", "commission", "remitted"], amounts),
    **dict.fromkeys(["duplicate", "money_left"], st.booleans()),
    **dict.fromkeys(["pass_through_window", "claim_window"], periods),
}


@st.composite
def any_facts(draw):
    """A sound case with a few facts changed, dropped, contradicted or doubted."""
    names = draw(st.lists(st.sampled_from(sorted(VALUES)), max_size=5, unique=True))
    doubt = st.builds(
        Doubt, st.sampled_from(Cause), st.sampled_from(sorted(VALUES)).map(kinds.KINDS.get)
    )
    doubts = draw(st.lists(doubt, max_size=1))
    return facts(doubts, **{name: draw(st.lists(VALUES[name], max_size=2)) for name in names})


def on(known, as_of):
    return decide(known, default_policy(), as_of)


@settings(max_examples=300)
@given(any_facts(), days)
def test_every_input_gets_one_state_and_money_only_where_it_is_recoverable(known, as_of):
    decision = on(known, as_of)
    assert [step.state for step in decision.trace if step.state] == [decision.state]
    assert (decision.shortfall is not None) == decision.state.is_recoverable
    assert decision.face_reading not in {State.COMMISSION_RETAINED, State.UNDETERMINED}
    if decision.claimable:
        assert 0 <= decision.claimable.minor <= decision.shortfall.minor
    if decision.state is State.UNDETERMINED:
        assert decision.reasons
        assert decision.evidence_quote is None


@settings(max_examples=300)
@given(any_facts(), days, days)
def test_time_only_ever_moves_within_terms_to_past_terms(known, one_day, another):
    before, after = (on(known, as_of).state for as_of in sorted([one_day, another]))
    assert before is after or (before, after) == (State.WITHIN_TERMS, State.PAST_TERMS)


@settings(max_examples=300)
@given(any_facts(), days, days)
def test_a_decision_stands_unchanged_until_the_day_it_names(known, one_day, another):
    first, later = sorted([one_day, another])
    decision = on(known, first)
    if decision.changes_on is None or later < decision.changes_on:
        assert on(known, later) == decision


@given(any_facts(), days, st.lists(st.sampled_from(Flag)), st.builds(Demand, st.text(), st.text()))
def test_what_notes_can_show_never_moves_the_state(known, as_of, flags, demand):
    noted = facts(flag=flags, demand=demand, promise="By Friday.").stated[-len(flags) - 2 :]
    assert on(Facts(known.stated + noted, known.doubts), as_of).trace == on(known, as_of).trace


@given(any_facts(), days)
def test_facts_and_decisions_survive_storage(known, as_of):
    decision = on(known, as_of)
    assert Facts.from_json(json.loads(json.dumps(known.to_json()))) == known
    assert Decision.from_json(json.loads(json.dumps(decision.to_json()))) == decision
