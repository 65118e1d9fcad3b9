import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from cases.inbox.receiving import Document
from cases.models import Alert, Case, CaseDocument, GuestMail, Original, Upload, UploadedFile
from cases.tasks import work_off
from ladder.states import State
from tests.support.agreements import NO_TERMS, agreement_text, draft
from tests.support.documents import SCANNED_PAGE, make_eml, make_pdf
from tests.support.house_format import case_text
from tests.support.papers import ADVICE, CHARGEBACK, add, drop
from tests.support.spreadsheets import add as add_file

INBOX = reverse("guest-mail")
SHORT = "I paid 500.00 EUR for booking BK-7001. I have only received €450."


@pytest.fixture
def desk(signed_in, recoverer):
    return signed_in(recoverer)


@pytest.fixture
def outsider(make_user):
    user = make_user("olga", "agency-recovery")
    user.properties.create(name="Harbour Inn")
    return user


def version():
    return Case.objects.get().version


def test_a_document_is_added_read_and_taken_off(file_case, signed_in, supervisor):
    case, client = file_case(), signed_in(supervisor)
    sent = {"role": "evidence", "entry": SimpleUploadedFile("advice.txt", ADVICE.encode())}
    page = client.post(
        reverse("document-add", args=[case.pk]), sent | {"version": version()}, follow=True
    )
    polled = reverse("documents-reading", args=[case.pk])
    assert "Being read" in page.text
    assert client.get(polled).status_code == 204
    work_off(CaseDocument)
    assert client.get(polled)["HX-Refresh"] == "true"

    document = CaseDocument.objects.get()
    assert ADVICE in client.get(document.get_absolute_url()).text
    remove = reverse("document-remove", args=[document.pk])
    assert client.post(remove, {"version": version()}).status_code == 400
    assert client.post(remove, {"version": 0, "reason": "Wrong case"}).status_code == 409
    page = client.post(remove, {"version": version(), "reason": "Wrong case"}, follow=True)
    assert "was taken off" in page.text
    assert Case.objects.get().state == State.PAST_TERMS


@pytest.mark.parametrize(
    ("role", "content", "message"),
    [("evidence", b"", "The file is empty"), ("guest-mail", b"Hello", "valid choice")],
)
def test_a_bad_form_says_why(file_case, desk, role, content, message):
    address = reverse("document-add", args=[file_case().pk])
    sent = {"role": role, "entry": SimpleUploadedFile("a.txt", content), "version": version()}
    assert message in desk.post(address, sent).text
    assert not CaseDocument.objects.exists()


def test_a_supervisor_confirms_terms_that_staff_added(file_case, recoverer, supervisor, signed_in):
    document = add(file_case(**NO_TERMS), recoverer, "agreement", agreement_text())
    address = document.referrals.get().get_absolute_url()
    assert signed_in(recoverer).post(address).status_code == 403
    for page in (document.get_absolute_url(), document.case.get_absolute_url(), reverse("home")):
        assert address in signed_in(supervisor).get(page).text
    signed_in(supervisor).post(address)
    assert Case.objects.get().state == State.PAST_TERMS


def test_warnings_show_on_the_upload_and_on_the_case(desk, upload):
    file = upload(make_pdf(case_text(guest="Tom Reed"), SCANNED_PAGE), "case.pdf")
    for page in (file.upload, file.case):
        assert "were not read: 2" in desk.get(page.get_absolute_url()).text


def test_an_original_is_only_ever_an_attachment(file_case, desk, recoverer):
    content = b"<html><p>&lt;b&gt;Hello&lt;/b&gt;</p></html>"
    document = add(file_case(), recoverer, "correspondence", content, 'a "b".html')
    response = desk.get(reverse("original", args=[document.original_id]))
    assert response.getvalue() == content
    assert response["Content-Disposition"] == r'attachment; filename="a \"b\".html"'
    assert response["Content-Type"] == "application/octet-stream"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "&lt;b&gt;Hello" in desk.get(document.get_absolute_url()).text


def test_nothing_of_another_property_can_be_opened(file_case, recoverer, outsider, signed_in):
    case = file_case()
    document, mail = add(case, recoverer, "correspondence", "Hello."), drop(recoverer, SHORT)
    draft(case.intermediary, recoverer, agreement_text())
    addresses = [
        *(reverse("original", args=[original.pk]) for original in Original.objects.all()),
        *(each.get_absolute_url() for each in (document, mail, Upload.objects.get())),
        reverse("documents-reading", args=[case.pk]),
        reverse("guest-letter-reading", args=[mail.pk]),
    ]
    insider, client = signed_in(recoverer), signed_in(outsider)
    assert {insider.get(address).status_code for address in addresses} == {200}
    assert {client.get(address).status_code for address in addresses} == {404}
    assert client.get(INBOX).context["rows"] == []
    assert client.get(reverse("inbox")).context["recent"] == []

    outsider.properties.add(case.property)
    theirs = (case.sources.first().reading, document, mail)
    for each in theirs:
        assert client.get(reverse("original", args=[each.original_id])).status_code == 200


def test_limited_staff_cannot_put_their_mail_on_another_propertys_case(
    file_case, outsider, signed_in
):
    case, mail, client = file_case(), drop(outsider, SHORT), signed_in(outsider)
    assert "RC-0001" not in client.get(mail.get_absolute_url(), {"case": case.pk, "q": "anna"}).text
    address = f"{reverse('guest-letter-file', args=[mail.pk])}?case={case.pk}"
    assert client.post(address, {"version": version(), "received": "1"}).status_code == 404


def test_a_pasted_mail_becomes_evidence_only_by_a_persons_choice(file_case, desk):
    case = file_case()
    assert "Reading the mail" in desk.post(INBOX, {"text": SHORT}, follow=True).text
    work_off(GuestMail)
    mail = GuestMail.objects.get()
    assert "RC-0001" in desk.get(INBOX).text
    assert mail.get_absolute_url() in desk.get(case.get_absolute_url()).text
    page = desk.get(mail.get_absolute_url())
    assert "The mail quotes BK-7001" in page.text
    assert " checked" not in page.text

    address = f"{reverse('guest-letter-file', args=[mail.pk])}?case={case.pk}"
    assert "Choose an amount" in desk.post(address, {"version": version()}).text
    desk.post(address, {"version": version(), "received": "1"})
    assert Case.objects.get().shortfall == 5000
    assert "RC-0001" in desk.get(INBOX, {"show": "filed"}).text


def test_a_mails_case_can_be_looked_up(file_case, desk, recoverer):
    case, mail = file_case(), drop(recoverer, "Any news?")
    assert desk.get(mail.get_absolute_url(), {"case": "x"}).context["case"] is None
    assert desk.get(mail.get_absolute_url(), {"q": "dvorak"}).context["case"] == case


def test_an_unmatched_flag_is_listed_and_acknowledged(signed_in, supervisor):
    client, mail = signed_in(supervisor), drop(supervisor, CHARGEBACK)
    for name in ("home", "alerts"):
        assert mail.get_absolute_url() in client.get(reverse(name)).text
    response = client.post(reverse("alert-acknowledge", args=[Alert.objects.get().pk]))
    assert response.url == mail.get_absolute_url()
    client.post(reverse("guest-letter-set-aside", args=[mail.pk]), {"reason": "A direct booking"})
    assert "A direct booking" in client.get(INBOX, {"show": "set-aside"}).text


def test_a_mail_that_cannot_be_read_says_why(desk, recoverer):
    scan = make_pdf(SCANNED_PAGE)
    add_file(scan, "scan.pdf", Document.MAIL, recoverer)
    work_off(GuestMail)
    assert "apt install tesseract-ocr" in desk.get(GuestMail.objects.get().get_absolute_url()).text


def test_a_mail_dropped_twice_is_one_mail_and_an_empty_one_is_named(desk, clock):
    contents = {"a.eml": make_eml("Hello"), "b.eml": make_eml("Hello"), "c.eml": b""}
    files = [SimpleUploadedFile(*each) for each in contents.items()]
    address = desk.post(reverse("inbox"), {"files": files}).url
    work_off(UploadedFile)
    assert "The file is empty" in desk.get(address).text
    assert GuestMail.objects.count() == 1


def test_an_upload_points_to_the_guests_mail_in_it(desk, clock):
    files = [SimpleUploadedFile("mail.eml", make_eml(SHORT))]
    address = desk.post(reverse("inbox"), {"files": files}).url
    work_off(UploadedFile)
    assert GuestMail.objects.get().get_absolute_url() in desk.get(address).text


def test_an_auditor_reads_and_is_offered_no_form(file_case, recoverer, auditor, signed_in):
    document, client = add(file_case(), recoverer, "correspondence", "Hello."), signed_in(auditor)
    mail = drop(recoverer, SHORT)
    for address in (INBOX, mail.get_absolute_url(), document.get_absolute_url()):
        assert 'method="post"' not in client.get(address).text.partition("<main")[2]
    assert client.post(INBOX, {"text": "Hello"}).status_code == 403
