from datetime import date

import pytest

from ladder.kinds import COMMISSION_TERM, PASS_THROUGH_WINDOW
from ladder.periods import Period
from ladder.values import CommissionTerm
from tests.support.terms import needs_a_person, read

CLAUSE = "Clause 7: The Agent shall pay the Guest within 30 days of remittance."
NEW_TERM = "the Agent shall pay the Guest within 14 days of remittance"


@pytest.mark.parametrize(
    "amendment",
    [
        [f"Amendment 1, now in force, replaces clause 7: {NEW_TERM}."],
        ["Amendment 1 amends clause 7 by substituting 14 days for 30 days."],
        ["Addendum A, signed by both parties, replaces clause 7.", f"Now {NEW_TERM}."],
        ["By a side letter, that period is reduced to 14 days."],
    ],
)
def test_an_amendment_in_force_replaces_its_clause(amendment):
    assert read(CLAUSE, *amendment).agreed(PASS_THROUGH_WINDOW) == Period(14)


@pytest.mark.parametrize(
    "other",
    [
        [f"A draft amendment says that {NEW_TERM}."],
        [f"Under Amendment 3 {NEW_TERM}.", "It was never signed."],
        [f"Under the 2022 terms, which expired on 31 December 2024, {NEW_TERM}."],
        ["Clause 7(2): This duty extends to refunds of deposits."],
        ["We will update your dashboard within 2 days."],
        ["This agreement may not be amended unless signed by both parties."],
    ],
)
def test_a_term_not_in_force_changes_nothing(other):
    assert read(CLAUSE, *other).agreed(PASS_THROUGH_WINDOW) == Period(30)


def test_an_amendment_of_another_clause_leaves_a_conflict():
    facts = read(CLAUSE, f"Amendment 1 replaces clause 12: {NEW_TERM}.")
    assert facts.values(PASS_THROUGH_WINDOW) == [Period(30), Period(14)]


def test_an_amendment_that_starts_after_the_case_goes_to_a_person():
    amendment = f"Amendment 1, effective 1 March 2027, replaces clause 7: {NEW_TERM}."
    facts = read(CLAUSE, amendment, near=date(2026, 6, 1))
    assert facts.values(PASS_THROUGH_WINDOW) == [Period(30), Period(14)]
    assert needs_a_person(facts, PASS_THROUGH_WINDOW)


def test_a_clause_deleted_with_nothing_in_its_place_is_unread():
    facts = read(CLAUSE, "Amendment 2 deletes clause 7.")
    assert facts.unread(PASS_THROUGH_WINDOW)
    assert not facts.of(PASS_THROUGH_WINDOW)


def test_an_amendment_can_reverse_the_commission_clause():
    facts = read(
        "Clause 8: The Agent keeps its commission on cancellations.",
        "Amendment 2 replaces clause 8: commission is refunded on cancellation.",
    )
    assert facts.agreed(COMMISSION_TERM) is CommissionTerm.REBATED


def test_a_clause_that_is_suspended_goes_to_a_person():
    assert needs_a_person(read(CLAUSE, "Clause 7 is suspended for now."), PASS_THROUGH_WINDOW)


def test_a_draft_for_one_part_of_a_clause_leaves_the_next_part_in_force():
    facts = read(
        "An unsigned draft would substitute 45 days in clause 7(a).",
        "Clause 7(b): The Agent waives its commission on a cancellation.",
    )
    assert facts.agreed(COMMISSION_TERM) is CommissionTerm.REBATED


def test_a_draft_that_is_the_only_clause_states_nothing_but_is_shown_to_a_person():
    facts = read(f"A draft amendment says that {NEW_TERM}.")
    assert not facts.of(PASS_THROUGH_WINDOW)
    assert needs_a_person(facts, PASS_THROUGH_WINDOW)
