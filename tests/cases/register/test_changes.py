"""One large change, sent through every door. The ceiling is 2,500 EUR and the claim 5,000."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from cases.desk import tasks
from cases.desk.revisions import accept_revision
from cases.errors import NotAllowed, Refused
from cases.imports import actions, choices
from cases.models import Case, CaseDocument, Import, Line, Property, Referral, Revision
from cases.models.imports import Stage
from cases.people.rights import changing_rights
from cases.register import changes
from cases.register.ceiling import rolling_total
from cases.register.deciding import age_cases, decide_soon
from ladder import kinds
from recovery.receipts import verify_history
from recovery.referrals import agree, decline
from tests.support import spreadsheets
from tests.support.demands import correct
from tests.support.documents import make_eml
from tests.support.doors import (
    AT_A_TASK,
    DOORS,
    LARGE,
    accepting_a_changed_file,
    answer,
    at_the,
    at_work,
    claimed,
    imported,
    large_refund,
    undoing_an_import,
)
from tests.support.house_format import TODAY, case_text
from tests.support.inbox import deduction, payout
from tests.support.planted_facts import eur
from tests.support.servers import eventually
from tests.support.spreadsheets import ago, credit, import_statement, refund


@pytest.fixture
def before(clock, supervisor):
    return lambda door, actor: at_the(door, actor, supervisor)


@pytest.mark.parametrize("door", DOORS)
def test_staff_end_a_large_claim_only_once_a_supervisor_agrees(
    door, before, recoverer, supervisor, signed_in
):
    before(door, recoverer)()
    assert claimed() == 500_000
    referral = Referral.objects.waiting().get()
    assert referral.author == recoverer
    assert "5,000.00 EUR" in referral.grounds
    assert referral.get_absolute_url() in signed_in(supervisor).get("/").text
    assert signed_in(recoverer).get(referral.get_absolute_url()).status_code == 200

    answer(agree, supervisor)
    assert (claimed(), Referral.objects.waiting().count()) == (0, 0)
    for determination in Case.with_withdrawn.get().determinations.all():
        assert not verify_history(determination).faults


@pytest.mark.parametrize("door", DOORS)
def test_a_declined_change_leaves_the_claim_and_nothing_half_done(
    door, before, recoverer, supervisor
):
    before(door, recoverer)()
    answer(decline, supervisor)
    assert (claimed(), Referral.objects.waiting().count()) == (500_000, 0)
    assert not Revision.objects.filter(status="waiting").exists()
    assert not Import.objects.exclude(stage__in=[Stage.APPLIED, Stage.UNDONE], error="").exists()
    assert not CaseDocument.objects.filter(removed_at=None, source__retracted_at__isnull=False)


@pytest.mark.parametrize("door", DOORS)
def test_a_supervisor_needs_nobody(door, before, supervisor):
    before(door, supervisor)()
    assert (claimed(), Referral.objects.count()) == (0, 0)


@pytest.mark.parametrize("door", AT_A_TASK)
def test_no_door_opens_on_a_colleagues_task(door, before, recoverer, teammate):
    go = before(door, recoverer)
    case = Case.objects.get()
    tasks.take(case=case, actor=teammate, version=case.version)
    with pytest.raises(Refused, match="Ravi has this task"):
        go()


@pytest.mark.parametrize("door", [*AT_A_TASK, undoing_an_import])
def test_no_door_opens_on_another_propertys_case(door, before, recoverer):
    go = before(door, recoverer)
    recoverer.properties.add(Property.objects.create(name="Quay House"))
    for remembered in [name for name in vars(recoverer) if "propert" in name]:
        delattr(recoverer, remembered)
    with pytest.raises(NotAllowed):
        go()


def test_a_statement_counts_at_once_and_what_it_ended_is_listed(clock, recoverer, supervisor):
    imported(supervisor, large_refund(1), large_refund(2))
    paid = (credit(number, Amount_credited=f"{LARGE} EUR") for number in (1, 2))
    import_statement(*paid, actor=recoverer)
    assert claimed() == 0
    listed = Referral.objects.waiting().get()
    assert [entry.money for entry in listed.entries.all()] == [eur(LARGE)] * 2
    assert rolling_total(Case.objects.first().intermediary_id, "EUR", TODAY) == 0

    answer(decline, supervisor)
    assert claimed() == 1_000_000


def test_small_statements_add_up_to_the_ceiling(clock, recoverer, supervisor):
    imported(supervisor, *(refund(number) for number in range(1, 7)))
    for number in range(1, 7):
        assert not Referral.objects.exists()
        import_statement(credit(number), name=f"{number}.csv", actor=recoverer)
    assert Referral.objects.get().entries.get().case.booking_reference == "BK-7006"


def test_an_undo_that_is_declined_half_way_is_put_back(clock, recoverer, supervisor, monkeypatch):
    monkeypatch.setattr("cases.imports.work.BATCH_SIZE", 2)
    imported(supervisor, *(refund(number) for number in range(1, 9)), actor=recoverer)
    file = Import.objects.get()
    actions.undo(file=file, actor=recoverer, reason="The wrong month.")
    actions.work_on(file, TODAY)
    assert Case.objects.count() == 4
    with pytest.raises(Refused, match="waits for a supervisor"):
        actions.carry_on(file=file, actor=recoverer)

    answer(decline, supervisor)
    assert (Case.objects.count(), Line.objects.standing().count(), claimed()) == (8, 8, 400_000)
    assert Import.objects.get().stage == Stage.APPLIED


def test_making_a_claim_lapse_ends_it(clock, recoverer, supervisor):
    imported(supervisor, large_refund(Authorised_on=ago(200)))
    assert correct(Case.objects.get(), recoverer, kinds.REMITTED_ON, ago(190))
    assert correct(Case.objects.get(), recoverer, kinds.REMITTED_ON, ago(89))
    assert not correct(Case.objects.get(), recoverer, kinds.REMITTED_ON, ago(50))


def test_an_undo_gives_no_task_back_to_someone_who_has_left(clock, recoverer, supervisor):
    imported(supervisor, refund())
    case = Case.objects.get()
    tasks.take(case=case, actor=recoverer, version=case.version)
    statement = import_statement(credit())
    with changing_rights(supervisor):
        recoverer.is_active = False
        recoverer.save()
    actions.undo(file=statement, actor=supervisor, reason="Another hotel's.")
    actions.work_on(statement, TODAY)
    assert list(case.tasks.open().values_list("queue", "owner")) == [("agency-recovery", None)]


def test_ending_what_is_due_to_the_property_counts_too(clock, supervisor, make_user):
    imported(supervisor, refund(Amount_remitted="5500.00"))
    staff = make_user("vic", "agency-recovery", "refund-clerk", "treasury-desk")
    assert correct(Case.objects.get(), staff, kinds.REMITTED, eur(500))
    assert Case.objects.get().due_to_property == 500_000


@pytest.mark.parametrize("changed", [{"window": 60}, {"claim_window": None}, {"window": 20}])
def test_a_changed_file_changes_no_term_without_a_supervisor(
    changed, file_case, upload, recoverer, supervisor
):
    seen = file_case().current().facts
    upload(case_text(**changed))
    referral = accept_revision(revision=Revision.objects.get(), **at_work(recoverer))
    assert "window" in referral.grounds
    assert Case.objects.get().current().facts == seen
    answer(agree, supervisor)
    assert Case.objects.get().current().facts != seen


def test_a_first_case_file_changes_no_confirmed_term(clock, recoverer, supervisor):
    imported(supervisor, refund())
    spreadsheets.add(case_text(window=20).encode(), "case.txt", actor=recoverer)
    assert "pass-through window" in Referral.objects.get().grounds


def test_a_later_change_to_the_same_thing_overtakes_a_referral(before, recoverer, supervisor):
    before(accepting_a_changed_file, recoverer)()
    accept_revision(revision=Revision.objects.get(), **at_work(supervisor))
    with pytest.raises(Refused, match="no longer waits"):
        agree(referral=Referral.objects.get(), actor=supervisor, today=TODAY)


def test_a_case_file_that_came_by_mail_waits_for_a_person(clock, supervisor):
    imported(supervisor, refund())
    attached = {"case.txt": case_text(credits=["500.00"]).encode()}
    spreadsheets.add(make_eml("See attached.", attachments=attached), "mail.eml", actor=supervisor)
    assert (claimed(), Revision.objects.get().status) == (50_000, "waiting")


def test_a_first_case_file_waits_for_whoever_holds_the_task(clock, recoverer, teammate, supervisor):
    imported(supervisor, refund())
    case = Case.objects.get()
    tasks.take(case=case, actor=teammate, version=case.version)
    spreadsheets.add(case_text(credits=["500.00"]).encode(), "case.txt", actor=recoverer)
    assert (claimed(), Revision.objects.get().status) == (50_000, "waiting")


@pytest.mark.parametrize("drop", [choices.take_back, choices.set_aside])
def test_staff_drop_no_large_deduction_that_was_made_due(drop, clock, recoverer, supervisor):
    imported(supervisor, refund())
    report = payout(deduction(8, 5000))
    line = spreadsheets.import_remittances(report, intermediary_name="Larkspur Travel").lines.get()
    choices.make_due(line=line, actor=supervisor, today=TODAY, reason="Not ours.")
    drop(line=line, actor=recoverer, today=TODAY, reason="Never mind.")
    assert Line.objects.get(pk=line.pk).fate == "due"
    answer(agree, supervisor)
    assert Line.objects.get(pk=line.pk).fate != "due"


@pytest.mark.django_db(transaction=True)
def test_a_correction_and_the_ageing_run_take_turns(clock, supervisor, monkeypatch):
    imported(supervisor, refund(1), refund(2, Booking="BK-7001"))
    decide_soon(Case.objects.all(), TODAY)
    write, ageing = changes._write, []

    def age():
        try:
            age_cases(TODAY)
        finally:
            connection.close()

    def is_blocked():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE NOT granted "
                "AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    def write_while_ageing(change):
        ageing.append(pool.submit(age))
        if connection.vendor == "postgresql":  # SQLite has one writer anyway
            eventually(is_blocked, "the ageing run to wait for a case")
        return write(change)

    monkeypatch.setattr(changes, "_write", write_while_ageing)
    with ThreadPoolExecutor(1) as pool:
        correct(Case.objects.latest("pk"), supervisor, kinds.GUEST_NAME, "Anna Dvorak")
    assert ageing[0].exception() is None
