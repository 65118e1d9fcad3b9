import json

import pytest

from cases.errors import NotAllowed, Refused
from cases.models import Case, Outcome
from cases.services import desk, silent_demands
from cases.services.corrected_cases import corrected_case_files
from cases.services.corrections import confirm_reading, correct_fact, mark_instalments
from ladder import kinds
from ladder.periods import Period
from ladder.states import State
from tests.support.house_format import SILENT_DEMAND, TODAY
from tests.support.planted_facts import advice

DOUBTFUL_NOTES = ["DOWNSTREAM EVIDENCE", "Nothing further."]


def do(service, case, actor, **arguments):
    case.refresh_from_db()
    service(case=case, actor=actor, version=case.version, today=TODAY, **arguments)
    return Case.objects.get(pk=case.pk)


def test_a_new_fact_decides_the_case_again_and_keeps_the_old_determination(file_case, recoverer):
    case = do(
        correct_fact,
        file_case(),
        recoverer,
        kind=kinds.CREDIT,
        value=advice(500),
        reason="By phone.",
    )
    states = [each.decision.state for each in case.determinations.order_by("pk")]
    assert states == [State.PAST_TERMS, State.PASSED_IN_FULL]
    assert case.assignments.open().get().queue == "refund-clerk"
    assert case.events.get(action="fact.corrected").note == "By phone."


def test_a_correction_needs_a_reason(file_case, recoverer):
    with pytest.raises(Refused, match="Give a reason"):
        do(correct_fact, file_case(), recoverer, kind=kinds.CREDIT, value=advice(1), reason=" ")


def test_only_a_supervisor_corrects_a_term(file_case, recoverer, supervisor):
    case = file_case()
    term = {"kind": kinds.PASS_THROUGH_WINDOW, "value": Period(60), "reason": "Side letter."}
    with pytest.raises(NotAllowed):
        do(correct_fact, case, recoverer, **term)
    assert do(correct_fact, case, supervisor, **term).state == State.WITHIN_TERMS


def test_two_credits_can_be_marked_as_instalments(file_case, recoverer):
    case = file_case(credits=["300.00", "200.00"])
    assert case.assignments.get().queue == "review"
    assert do(mark_instalments, case, recoverer, reason="Two cards.").state == State.PASSED_IN_FULL


def test_one_of_two_credits_can_be_marked_as_superseded(file_case, recoverer):
    case = file_case(credits=["300.00", "420.00"])
    first, _ = case.current().facts.values(kinds.CREDIT)
    case = do(
        correct_fact,
        case,
        recoverer,
        kind=kinds.CREDIT,
        value=None,
        instead_of=first,
        reason="Reissued.",
    )
    assert (case.state, case.shortfall) == (State.SHORT, 8000)


def test_a_doubtful_reading_waits_in_review_until_it_is_confirmed(file_case, recoverer):
    case = file_case(notes=DOUBTFUL_NOTES)
    assert (case.requires_human, case.assignments.get().queue) == (True, "review")
    with pytest.raises(Refused, match="Confirm or correct"):
        desk.finish(case=case, actor=recoverer, version=case.version, outcome=Outcome.CHECKED)
    case = do(confirm_reading, case, recoverer)
    assert (case.requires_human, case.assignments.open().get().queue) == (False, "agency-recovery")


def test_corrected_cases_export_with_the_corrected_key(file_case, supervisor):
    file_case(2)
    term = {"kind": kinds.PASS_THROUGH_WINDOW, "value": Period(60), "reason": "Misread."}
    do(correct_fact, file_case(1), supervisor, **term)
    files = corrected_case_files(Case.objects.all(), TODAY)
    key = json.loads(files.pop("key.jsonl"))
    assert (key["state"], list(files)) == ("unconfirmed-within-terms", [key["file"]])


def test_ratifying_puts_the_supervisors_name_on_a_silent_demand(file_case, supervisor):
    case = do(silent_demands.ratify, file_case(notes=[SILENT_DEMAND]), supervisor, reason="Late.")
    (demand,) = case.current().facts.values(kinds.DEMAND)
    assert (demand.approver, demand.reason) == ("Sam", "Late.")
    assert (case.demand_status, case.once_silent) == ("tracked", True)


def test_a_silent_demand_on_a_sound_refund_can_only_be_withdrawn(file_case, supervisor):
    case = file_case(notes=[SILENT_DEMAND], credits=["500.00"])
    with pytest.raises(Refused, match="nothing to demand"):
        do(silent_demands.ratify, case, supervisor, reason="Why not.")
    case = do(silent_demands.withdraw, case, supervisor, reason="Paid in full.")
    assert (case.demand_status, case.once_silent, case.wrongfully_demanded) == ("none", True, True)


def test_staff_cannot_settle_a_silent_demand(file_case, recoverer):
    with pytest.raises(NotAllowed):
        do(silent_demands.ratify, file_case(notes=[SILENT_DEMAND]), recoverer, reason="Mine.")
