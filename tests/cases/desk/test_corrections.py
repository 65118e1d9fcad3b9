import json

import pytest

from cases.desk import silent_demands, tasks
from cases.desk.corrections import confirm_reading, correct_fact, mark_instalments
from cases.desk.revisions import accept_revision
from cases.errors import NotAllowed, Refused
from cases.evaluation.corrected_cases import corrected_case_files
from cases.models import Case, Outcome, Revision
from cases.register.deciding import decide_cases
from ladder import kinds
from ladder.facts import Doubt, Fact, Facts, Quote
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.states import State
from tests.support.house_format import SILENT_DEMAND, TODAY, case_text
from tests.support.planted_facts import advice, eur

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
    assert case.tasks.open().get().queue == "refund-clerk"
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
    assert case.tasks.get().queue == "review"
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
    assert (case.requires_human, case.tasks.get().queue) == (True, "review")
    with pytest.raises(Refused, match="Confirm or correct"):
        tasks.finish(case=case, actor=recoverer, version=case.version, outcome=Outcome.CHECKED)
    case = do(confirm_reading, case, recoverer)
    assert (case.requires_human, case.tasks.open().get().queue) == (False, "agency-recovery")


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


def test_a_ratified_demand_stays_ratified_in_a_revision(file_case, upload, supervisor):
    case = do(silent_demands.ratify, file_case(notes=[SILENT_DEMAND]), supervisor, reason="Late.")
    upload(case_text(notes=["The guest rang.", SILENT_DEMAND]))
    case = do(accept_revision, case, supervisor, revision=Revision.objects.get())
    assert case.demand_status == "tracked"


@pytest.fixture
def remitted_twice(file_case, upload):
    first = file_case(1)
    second = upload(case_text(2, days_ago=30).replace("RA-5002", "RA-5001")).case
    assert second.state == State.DUPLICATE
    return first, second


def test_correcting_the_first_remittance_clears_its_duplicate(remitted_twice, supervisor):
    first, second = remitted_twice
    do(correct_fact, first, supervisor, kind=kinds.MONEY_LEFT, value=False, reason="It bounced.")
    assert Case.objects.get(pk=second.pk).state == State.PAST_TERMS


def test_a_revision_of_the_first_remittance_clears_its_duplicate(
    remitted_twice, upload, supervisor
):
    first, second = remitted_twice
    upload(case_text(1).replace("RA-5001", "RA-5009"))
    do(accept_revision, first, supervisor, revision=Revision.objects.get())
    assert Case.objects.get(pk=second.pk).state == State.PAST_TERMS


def test_correcting_a_mistyped_authorisation_finds_the_duplicate(file_case, supervisor):
    file_case(1)
    typo = {"kind": kinds.AUTHORISATION_REFERENCE, "value": "RA-5001", "reason": "Mistyped."}
    assert do(correct_fact, file_case(2, days_ago=30), supervisor, **typo).state == State.DUPLICATE


def test_an_intake_date_given_as_a_lag_can_be_removed(file_case, recoverer):
    case = do(correct_fact, file_case(), recoverer, kind=kinds.INTAKE_ON, value=None, reason="No.")
    assert case.figure == "deadline-unknown"


def test_staff_cannot_move_a_case_out_of_their_own_sight(file_case, recoverer):
    case = file_case()
    recoverer.properties.add(case.property)
    with pytest.raises(NotAllowed, match="another property"):
        do(correct_fact, case, recoverer, kind=kinds.PROPERTY_NAME, value="Harbour Inn", reason="x")


def test_entering_one_credit_does_not_answer_for_two_unread_sentences(file_case, recoverer):
    case = file_case()
    unread = (Doubt(Cause.UNREAD, kinds.CREDIT, Quote(text, 0, 3)) for text in ("One", "Two"))
    case.sources.create(type="document", facts=Facts(doubts=tuple(unread)).to_json())
    decide_cases([case.pk], TODAY)
    credit = {"kind": kinds.CREDIT, "reason": "Read it."}
    assert do(correct_fact, case, recoverer, value=advice(300), **credit).requires_human
    assert do(correct_fact, case, recoverer, value=None, **credit).state == State.SHORT


def test_a_finished_review_reopens_only_for_a_new_question(file_case, recoverer):
    case = file_case(window=None)
    tasks.finish(case=case, actor=recoverer, version=case.version, outcome=Outcome.ASKED)
    do(correct_fact, case, recoverer, kind=kinds.COMMISSION, value=eur(45), reason="Misread.")
    assert not case.tasks.open().exists()
    row = Facts((Fact(kinds.AUTHORISED, eur(450)),))
    case.sources.create(type="register-row", facts=row.to_json())
    decide_cases([case.pk], TODAY)
    assert case.tasks.open().get().queue == "review"
