from dataclasses import replace

import pytest

from ladder.assurance import SURE_ENOUGH_TO_CLAIM, SURE_ENOUGH_TO_ROUTE
from ladder.facts import Basis, Doubt
from ladder.kinds import (
    CLAIM_WINDOW,
    COMMISSION_TERM,
    CREDIT,
    DUPLICATE,
    MONEY_LEFT,
    PASS_THROUGH_WINDOW,
)
from ladder.money import Money
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.values import CommissionTerm, Credit
from tests.support.readings import File, codes

KEPT, GIVEN_BACK = CommissionTerm.RETAINED, CommissionTerm.REBATED
TERMS = File("terms: Our cut stays with us.", "terms: Annex B says otherwise.", "notes: Keep it.")
WINDOWS = File("terms: They have 14 days.", "terms: We have 90 days.")
EVIDENCE = File("evidence: Advice A-1 shows €70.", "evidence: A-1 again, for €70.")
SETTLEMENT = File("settlement: It was sent, as was an earlier one.")
CREDITED = Credit(Money(7000, "EUR"), "A-1")


def clause(term, number=1, certainty=0.95):
    return TERMS.fact(COMMISSION_TERM, term, number, certainty)


def proposal(term, number=1):
    return TERMS.proposal(COMMISSION_TERM, term, number)


def unread(number=1):
    return TERMS.doubt(Cause.UNREAD, COMMISSION_TERM, number)


def set_aside(number=1):
    return TERMS.doubt(Cause.MODEL_ONLY, COMMISSION_TERM, number)


def test_agreement_raises_certainty():
    (fact,) = TERMS.recheck([clause(KEPT, certainty=0.8)], [proposal(KEPT)]).stated
    assert fact.basis is Basis.CODE
    assert SURE_ENOUGH_TO_CLAIM < fact.certainty < 1


def test_agreeing_with_a_guess_is_not_enough_for_a_claim():
    (fact,) = TERMS.recheck([clause(KEPT, certainty=0.6)], [proposal(KEPT)]).stated
    assert fact.certainty < SURE_ENOUGH_TO_CLAIM


def test_the_same_meaning_from_another_sentence_is_no_agreement():
    assert TERMS.recheck([clause(KEPT)], [proposal(KEPT, 2)]).stated == (clause(KEPT),)


def test_the_models_silence_changes_nothing():
    built_in = [clause(KEPT), unread(2)]
    assert TERMS.recheck(built_in, []) == TERMS.recheck(built_in)


@pytest.mark.parametrize("denial", [proposal(GIVEN_BACK), proposal(GIVEN_BACK, 2), set_aside()])
def test_denying_a_sure_fact_leaves_it_unread(denial):
    facts = TERMS.recheck([clause(KEPT)], [denial])
    assert codes(facts) == ["readers-disagree:commission_term"]
    assert facts.agreed(COMMISSION_TERM) is None


def test_an_unsure_fact_yields_to_the_model_and_a_person_checks():
    facts = TERMS.recheck([clause(KEPT, certainty=0.8)], [proposal(GIVEN_BACK)])
    (fact,) = facts.stated
    assert (fact.value, fact.basis, facts.doubts) == (GIVEN_BACK, Basis.MODEL, ())
    assert fact.certainty < SURE_ENOUGH_TO_ROUTE


@pytest.mark.parametrize(("certainty", "left"), [(0.95, [KEPT, GIVEN_BACK]), (0.6, [KEPT])])
def test_the_model_can_drop_only_an_unsure_side_of_a_conflict(certainty, left):
    facts = TERMS.recheck([clause(KEPT), clause(GIVEN_BACK, 2, certainty)], [proposal(KEPT)])
    assert facts.values(COMMISSION_TERM) == left


def test_the_model_settles_an_unread_sentence_well_enough_to_route_and_not_to_claim():
    facts = TERMS.recheck([unread()], [proposal(KEPT)])
    (fact,) = facts.stated
    assert (fact.value, fact.basis, facts.doubts) == (KEPT, Basis.MODEL, ())
    assert SURE_ENOUGH_TO_ROUTE <= fact.certainty < SURE_ENOUGH_TO_CLAIM


def test_a_fact_from_one_sentence_does_not_settle_another():
    facts = TERMS.recheck([unread(), unread(2)], [proposal(KEPT)])
    assert facts.doubts == (unread(2),)


@pytest.mark.parametrize("settling", [proposal(KEPT, 2), set_aside(2)])
def test_a_conflict_that_only_the_model_rules_out_makes_the_kind_rest_on_it(settling):
    facts = TERMS.recheck([clause(KEPT), unread(2)], [proposal(KEPT), settling])
    assert {fact.basis for fact in facts.stated} == {Basis.MODEL}
    assert facts.agreed(COMMISSION_TERM) is KEPT


def test_a_clause_where_the_built_in_reader_saw_none_goes_to_a_person():
    (fact,) = TERMS.recheck([], [proposal(KEPT)]).stated
    assert fact.certainty < SURE_ENOUGH_TO_ROUTE


def test_a_junk_proposal_leaves_even_a_sure_fact_unread():
    facts = TERMS.recheck([clause(KEPT)], [proposal(GIVEN_BACK, 3)])
    assert (codes(facts), facts.agreed(COMMISSION_TERM)) == (["rejected:commission_term"], None)


def test_swapped_windows_are_a_disagreement_on_both():
    facts = WINDOWS.recheck(
        [
            WINDOWS.fact(CLAIM_WINDOW, Period(90), 2),
            WINDOWS.doubt(Cause.UNREAD, PASS_THROUGH_WINDOW),
        ],
        [WINDOWS.proposal(PASS_THROUGH_WINDOW, Period(90), 2)],
    )
    assert {"readers-disagree:claim_window", "readers-disagree:pass_through_window"} < {
        *codes(facts)
    }


def test_reading_a_period_as_one_window_shows_that_it_is_not_the_other():
    built_in = [WINDOWS.doubt(Cause.UNREAD, kind) for kind in (PASS_THROUGH_WINDOW, CLAIM_WINDOW)]
    facts = WINDOWS.recheck(
        [*built_in, WINDOWS.fact(CLAIM_WINDOW, Period(90), 2)],
        [WINDOWS.proposal(PASS_THROUGH_WINDOW, Period(14))],
    )
    assert facts.agreed(PASS_THROUGH_WINDOW) == Period(14)
    assert facts.agreed(CLAIM_WINDOW) == Period(90)


def test_one_advice_read_by_both_counts_once():
    theirs = EVIDENCE.proposal(CREDIT, replace(CREDITED, reference=""))
    facts = EVIDENCE.recheck([EVIDENCE.fact(CREDIT, CREDITED)], [theirs])
    assert facts.values(CREDIT) == [CREDITED]


def test_the_readers_may_cite_different_copies_of_an_advice():
    ours = EVIDENCE.fact(CREDIT, CREDITED)
    model = [EVIDENCE.proposal(CREDIT, CREDITED, 2), EVIDENCE.doubt(Cause.MODEL_ONLY, CREDIT)]
    facts = EVIDENCE.recheck([ours], model)
    assert (facts.stated, facts.doubts) == ((ours,), ())


def test_evidence_that_only_the_model_dismisses_goes_to_a_person():
    model = [EVIDENCE.doubt(Cause.MODEL_ONLY, CREDIT, number) for number in (1, 2)]
    unread = [EVIDENCE.doubt(Cause.UNREAD, CREDIT, number) for number in (1, 2)]
    assert codes(EVIDENCE.recheck(unread, model)) == ["model-only:credit"]


@pytest.mark.parametrize(("certainty", "expected"), [(0.95, []), (0.6, ["model-only:duplicate"])])
def test_the_model_overrules_only_an_unsure_duplicate(certainty, expected):
    facts = SETTLEMENT.recheck(
        [SETTLEMENT.fact(DUPLICATE, True, 1, certainty), SETTLEMENT.fact(MONEY_LEFT, True)],
        [SETTLEMENT.proposal(MONEY_LEFT, True)],
    )
    assert (codes(facts), bool(facts.of(DUPLICATE))) == (expected, not expected)


def test_agreeing_readers_do_not_give_a_loose_file_its_parts():
    file = File("evidence: A-1 shows €70.", doubts=[Doubt(Cause.NO_HEADINGS)])
    facts = file.recheck([file.fact(CREDIT, CREDITED)], [file.proposal(CREDIT, CREDITED)])
    assert codes(facts) == ["no-headings"]


def test_agreeing_with_a_guess_at_a_credit_does_not_spare_it_a_person():
    guess = EVIDENCE.fact(CREDIT, CREDITED, certainty=0.6)
    assert EVIDENCE.recheck([guess], [EVIDENCE.proposal(CREDIT, CREDITED)]).stated == (guess,)


@pytest.mark.parametrize("cause", [Cause.UNACCOUNTED, Cause.NOT_MONEY])
@pytest.mark.parametrize(
    "reading", [EVIDENCE.proposal(CREDIT, CREDITED), EVIDENCE.doubt(Cause.MODEL_ONLY, CREDIT)]
)
def test_the_model_lifts_no_objection(cause, reading):
    objection = EVIDENCE.doubt(cause, CREDIT)
    assert objection in EVIDENCE.recheck([objection], [reading]).doubts


def test_what_is_not_money_does_not_become_a_credit():
    voucher = EVIDENCE.doubt(Cause.NOT_MONEY, CREDIT)
    assert EVIDENCE.recheck([voucher], [EVIDENCE.proposal(CREDIT, CREDITED)]).stated == ()


def test_a_sentence_in_another_language_is_read_by_its_figures_and_named_to_a_person():
    file = File("evidence: Gość otrzymał 70 złotych.")
    unread = replace(file.doubt(Cause.OTHER_LANGUAGE, CREDIT), detail="Polish")
    credit = Credit(Money(7000, "PLN"))
    facts = file.recheck([unread], [file.proposal(CREDIT, credit)])
    assert facts.agreed(CREDIT) == credit
    assert [str(doubt.reason) for doubt in facts.doubts] == [
        "The evidence of payment is in Polish, and only the model has read it."
    ]
