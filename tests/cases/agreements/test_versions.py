from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.agreements import terms_preview, versions
from cases.agreements.versions import confirm, retire, revise, save_draft
from cases.desk.corrections import correct_fact
from cases.errors import NotAllowed, Refused
from cases.models import Case, CatchUp, Intermediary, ModelCall, Preview, Property
from cases.register.deciding import age_cases, decide_cases
from cases.tasks import work_off
from ladder import kinds
from ladder.periods import Period
from ladder.states import State
from ladder.values import CommissionTerm
from tests.support.agreements import (
    NO_TERMS,
    TO_PAY,
    UNRELATED,
    agreement_text,
    as_proposed,
    draft,
    terms,
)
from tests.support.house_format import TODAY
from tests.support.model_server import ModelServer, reply
from tests.support.replies import reply_with

AUTHORISED_ON = TODAY - timedelta(days=42)


@pytest.fixture
def case(file_case):
    return file_case(**NO_TERMS)


@pytest.fixture
def put_on_file(case, supervisor):
    def put(answers, reference="DA-1"):
        version = draft(case.intermediary, supervisor, reference=reference)
        confirm(version=version, actor=supervisor, today=TODAY, terms=answers)
        case.refresh_from_db()
        return version

    return put


def reasons(case):
    return [reason.code for reason in case.current().decision.reasons]


def correct(case, actor, kind, value):
    correct_fact(
        case=case, actor=actor, version=case.version, today=TODAY, kind=kind, value=value,
        reason="Checked",
    )  # fmt: skip


def test_confirmed_terms_decide_a_case_and_quote_their_clause(case, supervisor):
    version = draft(case.intermediary, supervisor, agreement_text())
    decide_cases([case.pk], TODAY)
    assert Case.objects.get().state == State.UNDETERMINED

    confirm(version=version, actor=supervisor, today=TODAY, terms=as_proposed(version))

    case.refresh_from_db()
    assert (case.state, case.claimable, case.requires_human) == (State.PAST_TERMS, 50000, False)
    assert TO_PAY in case.current().decision.evidence_quote.text
    assert case.claim_deadline == TODAY + timedelta(days=50)


def test_only_a_supervisor_confirms(case, recoverer):
    version = draft(case.intermediary, recoverer, agreement_text())
    with pytest.raises(NotAllowed):
        confirm(version=version, actor=recoverer, today=TODAY, terms=as_proposed(version))


def test_a_clause_in_another_cases_file_never_counts(file_case):
    file_case(1)
    assert reasons(file_case(2, **NO_TERMS)) == ["missing:pass_through_window"]


def test_another_intermediarys_terms_never_count(case, supervisor):
    version = draft(Intermediary.objects.create(name="Other"), supervisor)
    confirm(version=version, actor=supervisor, today=TODAY, terms=terms())
    assert decide_cases([case.pk], TODAY) == 0


def test_an_agreement_that_states_no_window_leaves_the_case_undetermined(case, put_on_file):
    put_on_file(terms(days=None))
    assert (reasons(case), case.requires_human) == (["missing:pass_through_window"], False)


@pytest.mark.parametrize(
    ("days_after", "state"), [(0, State.WITHIN_TERMS), (1, State.PAST_TERMS)], ids=["on", "after"]
)
def test_a_version_counts_from_its_first_day(case, put_on_file, days_after, state):
    put_on_file(terms(21))
    put_on_file(terms(60, starts_on=AUTHORISED_ON + timedelta(days=days_after)))
    assert case.state == state


def test_the_booking_date_outranks_the_authorisation_date(case, put_on_file, supervisor):
    put_on_file(terms(60))
    put_on_file(terms(21, starts_on=date(2026, 6, 1)))
    correct(case, supervisor, kinds.BOOKED_ON, date(2026, 5, 31))
    assert case.state == State.WITHIN_TERMS


def test_an_undated_case_takes_no_dated_version(case, put_on_file, supervisor):
    put_on_file(terms(starts_on=date(2020, 1, 1)))
    correct(case, supervisor, kinds.AUTHORISED_ON, None)
    assert reasons(case) == ["version-unknown:pass_through_window"]


def test_an_undated_case_takes_an_undated_version(case, put_on_file, supervisor):
    put_on_file(terms())
    correct(case, supervisor, kinds.AUTHORISED_ON, None)
    assert case.state == State.PAST_TERMS


def test_a_new_version_can_end_an_agreement(case, put_on_file):
    put_on_file(terms())
    put_on_file(terms(ends_on=AUTHORISED_ON - timedelta(days=1)))
    assert reasons(case) == ["missing:pass_through_window"]


def test_a_version_covers_only_the_properties_it_names(case, put_on_file):
    put_on_file(terms(properties=(Property.objects.create(name="Elsewhere").pk,)))
    assert case.state == State.UNDETERMINED
    put_on_file(terms(properties=(case.property_id,)))
    assert case.state == State.PAST_TERMS


def test_of_two_agreements_neither_counts_until_one_is_chosen(case, put_on_file, supervisor):
    put_on_file(terms(21), "DA-1")
    put_on_file(terms(60), "DA-2")
    assert (reasons(case), case.requires_human) == (
        ["several-agreements:pass_through_window"],
        True,
    )

    correct(case, supervisor, kinds.AGREEMENT_REFERENCE, "DA-2")
    assert case.state == State.WITHIN_TERMS


def test_two_agreements_leave_alone_a_file_with_terms_of_its_own(put_on_file, file_case):
    put_on_file(terms(60), "DA-1")
    put_on_file(terms(60), "DA-2")
    written_up = file_case(2)
    assert (written_up.state, written_up.requires_human) == (State.PAST_TERMS, False)


def test_a_file_that_contradicts_the_agreement_is_a_conflict(put_on_file, file_case):
    put_on_file(terms(60))
    assert reasons(file_case(2, window=21)) == ["conflict:pass_through_window"]


def test_a_supervisors_correction_outranks_the_agreement(case, put_on_file, supervisor):
    put_on_file(terms(21))
    correct(case, supervisor, kinds.PASS_THROUGH_WINDOW, Period(60))
    assert case.state == State.WITHIN_TERMS


def test_a_confirmed_version_cannot_be_changed(put_on_file, supervisor):
    version = put_on_file(terms(21))
    with pytest.raises(Refused, match="new version"):
        save_draft(version=version, actor=supervisor, terms=terms(60))
    assert revise(version=version, actor=supervisor).terms == terms(21)


def test_retiring_a_wrong_version_restores_the_one_before(case, put_on_file, supervisor):
    put_on_file(terms(21))
    retire(version=put_on_file(terms(60)), actor=supervisor, today=TODAY, reason="Typing slip")
    assert Case.objects.get().state == State.PAST_TERMS


def test_the_preview_sums_what_would_move_and_moves_nothing(
    case, file_case, supervisor, monkeypatch
):
    monkeypatch.setattr(terms_preview, "BATCH_SIZE", 2)
    file_case(2, **NO_TERMS)
    file_case(3, days_ago=5, **NO_TERMS)
    preview = save_draft(
        version=draft(case.intermediary, supervisor),
        actor=supervisor,
        terms=terms(commission=CommissionTerm.RETAINED),
    )
    work_off(Preview)

    preview.refresh_from_db()
    assert [
        (move["after"], move["cases"], move["shortfall_after"], move["claimable_after"])
        for move in preview.outcome["moves"]
    ] == [(State.PAST_TERMS, 2, 100000, 90000), (State.WITHIN_TERMS, 1, 0, 0)]
    assert set(Case.objects.values_list("state", flat=True)) == {State.UNDETERMINED}


def test_many_cases_are_decided_again_by_the_next_ageing(file_case, put_on_file, monkeypatch):
    monkeypatch.setattr(versions, "BATCH_SIZE", 1)
    file_case(2, **NO_TERMS)
    put_on_file(terms())
    assert age_cases(TODAY) == 2


def test_a_case_filed_during_the_confirmation_is_caught_up(case, put_on_file, monkeypatch, clock):
    with monkeypatch.context() as unseen:
        unseen.setattr(versions, "decide_cases", lambda *_: 0)
        put_on_file(terms())
    clock.shift(timedelta(minutes=2))
    work_off(CatchUp)
    age_cases(TODAY)
    assert Case.objects.get().state == State.PAST_TERMS


def test_a_batch_fetches_its_terms_in_one_query(file_case, put_on_file):
    put_on_file(terms())
    ids = [file_case(number, **NO_TERMS).pk for number in (2, 3, 4)]
    with CaptureQueriesContext(connection) as queries:
        decide_cases(ids, TODAY)
    assert sum("agreement" in query["sql"].partition("FROM")[2] for query in queries) == 1


def test_the_model_is_asked_once_per_text_and_sees_only_candidates(case, supervisor, settings):
    text = agreement_text(UNRELATED, TO_PAY)
    with ModelServer(reply(reply_with((1, "pass_through_window", "21 working days")))) as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "mock", server.base_url
        for reference in ("DA-1", "DA-2"):
            version = draft(case.intermediary, supervisor, text, reference=reference)
            work_off(ModelCall)
            assert as_proposed(version).pass_through_window.value != Period(21, "working days")
    [request] = server.requests
    assert TO_PAY in request.sentences
    assert UNRELATED not in request.sentences
