from datetime import timedelta

import pytest

from cases.desk.revisions import accept_revision, decline_revision
from cases.errors import NotAllowed, Refused
from cases.models import Case, Determination, Event, Original, Revision, UploadedFile
from cases.models.base import HistoryIsFinal
from ladder.states import State
from tests.support.house_format import TODAY, case_text

Result = UploadedFile.Result


def test_a_file_becomes_a_routed_case_with_its_details(file_case):
    case = file_case()
    row = case.tasks.get()
    assert (case.reference, case.guest_name) == ("RC-0001", "Anna Dvořák")
    assert (case.property.code, case.intermediary.name) == ("PR-01", "Larkspur Travel")
    assert (case.state, case.shortfall, case.currency) == (State.PAST_TERMS, 50000, "EUR")
    assert (row.queue, row.due_on) == ("agency-recovery", TODAY + timedelta(days=6))


@pytest.mark.parametrize(
    "saved_as", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")]
)
def test_the_same_file_again_changes_nothing(file_case, upload, saved_as):
    case = file_case()
    before = (Determination.objects.count(), Event.objects.count())
    again = upload(saved_as(case_text()), name="copy.txt")
    assert (again.result, again.case) == (Result.UNCHANGED, case)
    assert (Determination.objects.count(), Event.objects.count()) == before


def test_two_properties_may_use_the_same_reference(file_case, upload):
    file_case()
    other = upload(case_text().replace("The Weir House, Sligo (PR-01)", "Cove Inn (PR-02)"))
    assert other.result == Result.ROUTED


def test_the_same_remittance_under_another_reference_is_not_a_second_claim(file_case, upload):
    case = file_case()
    again = upload(case_text().replace("RC-0001", "RC-0099"))
    assert (again.result, again.case) == (Result.REVISION, case)


def test_a_file_that_is_no_case_is_kept_with_the_cause(upload):
    outcome = upload("Breakfast is served from seven.")
    assert "does not look like a refund case" in outcome.error
    assert bytes(outcome.original.content) == b"Breakfast is served from seven."
    assert not Case.objects.exists()


@pytest.fixture
def revision(file_case, upload):
    file_case()
    assert upload(case_text(credits=["500.00"])).result == Result.REVISION
    return Revision.objects.get()


def decide_on(service, revision, actor, **more):
    case = Case.objects.get()
    service(case=case, revision=revision, actor=actor, version=case.version, **more)
    return Case.objects.get()


def test_a_changed_file_waits_until_a_person_accepts_it(revision, recoverer):
    assert revision.case.state == State.PAST_TERMS
    case = decide_on(accept_revision, revision, recoverer, today=TODAY)
    assert case.state == State.PASSED_IN_FULL
    assert case.tasks.open().get().queue == "refund-clerk"
    assert Original.objects.count() == 2


def test_a_declined_file_is_offered_again_when_it_comes_again(revision, recoverer, upload):
    assert decide_on(decline_revision, revision, recoverer, today=TODAY).state == State.PAST_TERMS
    with pytest.raises(Refused, match="already dealt with"):
        decide_on(accept_revision, revision, recoverer, today=TODAY)
    assert upload(case_text(credits=["500.00"])).result == Result.REVISION
    assert Revision.objects.filter(status="waiting").count() == 1


def test_the_earlier_file_is_a_change_once_another_is_accepted(revision, supervisor, upload):
    decide_on(accept_revision, revision, supervisor, today=TODAY)
    assert upload(case_text(credits=["500.00"])).result == Result.UNCHANGED
    assert upload(case_text()).result == Result.REVISION
    earlier = Revision.objects.get(status="waiting")
    assert decide_on(accept_revision, earlier, supervisor, today=TODAY).state == State.PAST_TERMS


def test_spacing_changes_no_file(revision, upload):
    def spaced(text):
        return text.replace("\n", " \n\n")

    assert upload(spaced(case_text())).result == Result.UNCHANGED
    assert upload(spaced(case_text(credits=["500.00"]))).result == Result.REVISION
    assert list(Revision.objects.all()) == [revision]


def test_another_desk_cannot_accept_a_revision(revision, clerk):
    with pytest.raises(NotAllowed):
        decide_on(accept_revision, revision, clerk, today=TODAY)


@pytest.mark.parametrize("model", [Original, Determination, Event])
def test_history_cannot_be_changed_or_deleted(file_case, model):
    file_case()
    record = model.objects.first()
    for change in (record.save, record.delete, model.objects.all().delete, model.objects.update):
        with pytest.raises(HistoryIsFinal):
            change()
