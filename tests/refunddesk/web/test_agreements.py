import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from cases.agreements.versions import confirm
from cases.models import AgreementVersion, Case, Paper, Preview
from cases.tasks import work_off
from ladder.states import State
from tests.support.agreements import NO_TERMS, TO_PAY, UNRELATED, agreement_text, draft, terms
from tests.support.documents import SCANNED_PAGE, make_pdf
from tests.support.house_format import TODAY


@pytest.fixture
def case(file_case):
    return file_case(**NO_TERMS)


@pytest.fixture
def boss(signed_in, supervisor):
    return signed_in(supervisor)


@pytest.fixture
def version(case, clerk):
    return draft(case.intermediary, clerk, agreement_text())


def answers(client, version, **changes):
    """The form as the page fills it in. A change is named as `claim_window__count`."""
    forms = client.get(version.get_absolute_url()).context["form"].answers
    shown = {field.html_name: field.value() or "" for form in forms for field in form}
    return shown | {name.replace("__", "-"): value for name, value in changes.items()}


def previewed(client, version, sent):
    client.post(version.get_absolute_url(), sent)
    work_off(Preview)
    return version.previews.latest("pk").pk


def state():
    return Case.objects.get().state


def test_staff_upload_an_agreement_and_see_its_clauses_marked(case, signed_in, clerk):
    client, entry = signed_in(clerk), SimpleUploadedFile("a.txt", agreement_text().encode())
    assert "Larkspur Travel" in client.get(reverse("agreements")).text
    sent = {"intermediary": "larkspur travel", "reference": "DA-1", "entry": entry}
    assert "Reading the agreement" in client.post(reverse("agreement-new"), sent, follow=True).text
    work_off(Paper)
    version = AgreementVersion.objects.get(agreement__intermediary=case.intermediary)
    page = client.get(version.get_absolute_url())
    ((_, stretches),) = page.context["papers"]
    assert any(stretch.mark and TO_PAY in stretch.text for stretch in stretches)
    assert client.post(version.get_absolute_url(), answers(client, version)).status_code == 403
    assert state() == State.UNDETERMINED


def test_the_effect_is_shown_before_the_terms_count(boss, version):
    sent = answers(boss, version)
    preview = previewed(boss, version, sent)
    page = boss.get(reverse("agreement-preview", args=[version.pk]))
    assert "1 case would move" in page.text
    assert "500.00" in page.text
    assert state() == State.UNDETERMINED
    boss.post(version.get_absolute_url(), sent | {"confirm": preview})
    assert state() == State.PAST_TERMS


def test_answers_changed_since_the_preview_are_not_confirmed(boss, version):
    preview = previewed(boss, version, answers(boss, version))
    changed = answers(boss, version, pass_through_window__count=60, confirm=preview)
    page = boss.post(version.get_absolute_url(), changed, follow=True)
    assert "The answers have changed" in page.text
    assert state() == State.UNDETERMINED


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"claim_window__count": ""}, "Say how many days"),
        ({"claim_window__clause": ""}, "Pick its clause"),
        ({"claim_window__words": "must be raised within 120 days"}, "not in the document"),
        ({"starts_on": "2026-02-01", "ends_on": "2026-01-01"}, "before the first"),
    ],
)
def test_a_bad_answer_is_named_and_nothing_saved(boss, version, changes, message):
    page = boss.post(version.get_absolute_url(), answers(boss, version, **changes))
    assert (page.status_code, message in page.text) == (400, True)
    assert not Preview.objects.exists()


def test_a_term_is_entered_from_a_side_letter(boss, case, supervisor):
    version = draft(case.intermediary, supervisor, agreement_text(UNRELATED))
    sent = answers(
        boss,
        version,
        commission_term__value="none",
        claim_window__value="none",
        pass_through_window__value="days",
        pass_through_window__count=21,
        pass_through_window__letter=SimpleUploadedFile("letter.pdf", make_pdf(SCANNED_PAGE)),
    )
    preview = previewed(boss, version, sent)
    work_off(Paper)
    boss.post(version.get_absolute_url(), answers(boss, version, confirm=preview))
    version = AgreementVersion.objects.get()
    assert Paper.objects.get(pk=version.terms.pass_through_window.paper).name == "letter.pdf"
    assert "Kept, but not read" in boss.get(version.get_absolute_url()).text
    assert state() == State.PAST_TERMS


def test_a_version_is_revised_discarded_and_retired(boss, version, supervisor):
    confirm(version=version, actor=supervisor, today=TODAY)
    boss.post(reverse("agreement-revise", args=[version.pk]))
    second = AgreementVersion.objects.get(number=2)
    assert answers(boss, second)["pass_through_window-count"] == 21
    boss.post(reverse("agreement-discard", args=[second.pk]))
    retire = reverse("agreement-retire", args=[version.pk])
    assert boss.post(retire).status_code == 400
    boss.post(retire, {"reason": "Unsigned"})
    history = boss.get(version.agreement.get_absolute_url()).context["page"]
    assert [each.status for each in history] == ["discarded", "retired"]
    assert state() == State.UNDETERMINED


def test_a_supervisor_chooses_between_two_agreements(boss, case, supervisor):
    for reference, days in [("DA-1", 21), ("DA-2", 60)]:
        version = draft(case.intermediary, supervisor, reference=reference)
        confirm(version=version, actor=supervisor, today=TODAY, terms=terms(days))
    address = reverse("case-agreement", args=[case.pk])
    assert address in boss.get(case.get_absolute_url()).text
    case.refresh_from_db()
    boss.post(
        address, {"agreement": version.agreement_id, "version": case.version, "reason": "Rate"}
    )
    assert state() == State.WITHIN_TERMS
    assert version.get_absolute_url() in boss.get(case.get_absolute_url()).text


def test_limited_staff_see_only_the_terms_of_their_properties(
    case, version, supervisor, recoverer, signed_in
):
    recoverer.properties.create(name="Harbour Inn")
    confirm(
        version=version, actor=supervisor, today=TODAY, terms=terms(properties=(case.property_id,))
    )
    client = signed_in(recoverer)
    original = reverse("original", args=[Paper.objects.get().original_id])
    addresses = (version.get_absolute_url(), version.agreement.get_absolute_url(), original)
    assert {client.get(address).status_code for address in addresses} == {404}
    recoverer.properties.add(case.property)
    assert {client.get(address).status_code for address in addresses} == {200}


def test_a_case_says_why_it_has_no_terms(boss, case, supervisor):
    assert "Add its agreement" in boss.get(case.get_absolute_url()).text
    version = draft(case.intermediary, supervisor)
    confirm(version=version, actor=supervisor, today=TODAY, terms=terms(starts_on=TODAY))
    assert "covers this booking's date" in boss.get(case.get_absolute_url()).text
