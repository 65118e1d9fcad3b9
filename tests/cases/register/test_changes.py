"""One large change, sent through every door. The ceiling is 2,500 EUR and the claim 5,000."""

import pytest

from cases.agreements import versions
from cases.desk import tasks
from cases.desk.documents import remove_document
from cases.desk.revisions import accept_revision
from cases.errors import NotAllowed, Refused
from cases.imports import actions, choices
from cases.inbox.guest_mail import file_mail
from cases.models import Case, CaseDocument, Import, Line, Property, Referral, Revision
from cases.models.imports import Stage
from cases.people.rights import changing_rights
from cases.reading.letters import offers_in
from cases.register.ceiling import rolling_total
from ladder import kinds
from ladder.values import Credit
from recovery.receipts import verify_history
from recovery.referrals import agree, decline
from tests.support import papers, spreadsheets
from tests.support.agreements import agreement_text, draft, terms
from tests.support.demands import correct
from tests.support.house_format import TODAY, case_text
from tests.support.planted_facts import eur
from tests.support.spreadsheets import ago, credit, import_register, import_statement, refund

LARGE = "5000.00"


def large(text):
    return text.replace("500.00", LARGE)


def large_refund(number=1, **changes):
    sums = dict.fromkeys(("Guest_paid", "Authorised", "Amount_remitted"), LARGE)
    return refund(number, **sums | changes)


def send(text, actor=None):
    return spreadsheets.add(large(text).encode(), "case.txt", actor=actor).files.get()


def at_work(actor):
    case = Case.objects.get()
    return {"case": case, "actor": actor, "version": case.version, "today": TODAY}


def claimed():
    return sum(Case.objects.values_list("shortfall", flat=True))


def imported(supervisor, *rows, actor=None):
    import_register(*rows or [large_refund()], actor=actor)
    version = draft(Case.objects.first().intermediary, supervisor, agreement_text())
    versions.confirm(version=version, actor=supervisor, today=TODAY, terms=terms())


# Each door sets its scene, yields, and then sends the change.


def correcting(actor, supervisor):
    send(case_text())
    yield
    correct(Case.objects.get(), actor, kinds.CREDIT, Credit(eur(LARGE)))


def adding_a_document(actor, supervisor):
    send(case_text())
    yield
    papers.add(Case.objects.get(), actor, "evidence", large(papers.ADVICE))


def taking_a_document_off(actor, supervisor):
    imported(supervisor, large_refund(Amount_remitted=None, Remitted_on=None))
    text = f"We remitted {LARGE} EUR to Larkspur Travel on {ago(40)} for booking BK-7001."
    document = papers.add(Case.objects.get(), supervisor, "settlement", text)
    yield
    remove_document(document=document, reason="Another booking's.", **at_work(actor))


def accepting_a_changed_file(actor, supervisor):
    send(case_text())
    send(case_text(credits=["500.00"]))
    yield
    accept_revision(revision=Revision.objects.get(), **at_work(actor))


def filing_a_guests_mail(actor, supervisor):
    send(case_text())
    mail = papers.drop(actor, f"Thank you, I received {LARGE} EUR for BK-7001.")
    yield
    file_mail(mail=mail, received=offers_in(mail.reading.text)[0], **at_work(actor))


def matching_a_line(actor, supervisor):
    send(case_text())
    file = import_statement(credit(Booking="ZZ-1", Amount_credited=f"{LARGE} EUR"), actor=actor)
    yield
    choices.match_line(line=file.lines.get(), case=Case.objects.get(), actor=actor, today=TODAY)


def splitting_a_line(actor, supervisor):
    send(case_text())
    file = import_statement(credit(Booking="ZZ-1", Amount_credited=f"{LARGE} EUR"), actor=actor)
    shares = {Case.objects.get().pk: eur(LARGE)}
    yield
    choices.split_line(line=file.lines.get(), shares=shares, actor=actor, today=TODAY)


def taking_a_match_back(actor, supervisor):
    imported(supervisor, large_refund(Amount_remitted=None, Remitted_on=None))
    row = spreadsheets.remittance(Authorisation="ZZ-1", Amount=f"{LARGE} EUR")
    line = spreadsheets.import_remittances(row, actor=actor).lines.get()
    choices.match_line(line=line, case=Case.objects.get(), actor=supervisor, today=TODAY)
    yield
    choices.take_back(line=line, actor=actor, today=TODAY, reason="Not this one.")


def sending_a_first_case_file(actor, supervisor):
    imported(supervisor)
    yield
    send(case_text(credits=["500.00"]), actor)


def importing_a_register(actor, supervisor):
    imported(supervisor)
    yield
    import_register(large_refund(Remitted_on=ago(1)), name="corrected.csv", actor=actor)


def importing_remittances(actor, supervisor):
    imported(supervisor)
    yield
    row = spreadsheets.remittance(Amount=f"{LARGE} EUR", Date=ago(40), Status="Returned")
    spreadsheets.import_remittances(row, actor=actor)


def undoing_an_import(actor, supervisor):
    imported(supervisor, actor=actor)
    yield
    file = Import.objects.get()
    actions.undo(file=file, actor=actor, reason="The wrong month.")
    actions.work_on(file, TODAY)


AT_A_TASK = [
    *(correcting, adding_a_document, taking_a_document_off, accepting_a_changed_file),
    *(filing_a_guests_mail, matching_a_line, splitting_a_line, taking_a_match_back),
]
DOORS = [
    *AT_A_TASK,
    *(sending_a_first_case_file, importing_a_register, importing_remittances, undoing_an_import),
]


@pytest.fixture
def before(clock, supervisor):
    """Sets a door's scene, and returns what sends the change."""

    def prepare(door, actor):
        steps = door(actor, supervisor)
        next(steps)
        assert claimed() == 500_000
        return lambda: next(steps, None)

    return prepare


def answer(how, supervisor):
    referral = Referral.objects.waiting().get()
    how(referral=referral, actor=supervisor, today=TODAY, reason="Checked with the bank.")
    if referral.file:
        actions.work_on(referral.file, TODAY)
    assert not Referral.objects.waiting().exists()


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
    assert claimed() == 0
    for determination in Case.with_withdrawn.get().determinations.all():
        assert not verify_history(determination).faults


@pytest.mark.parametrize("door", DOORS)
def test_a_declined_change_leaves_the_claim_and_nothing_half_done(
    door, before, recoverer, supervisor
):
    before(door, recoverer)()
    answer(decline, supervisor)
    assert claimed() == 500_000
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
