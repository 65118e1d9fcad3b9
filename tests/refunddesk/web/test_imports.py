import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from python_calamine import CalamineWorkbook

from cases.imports import services
from cases.imports.models import Import, Line, Stage
from cases.imports.tasks import advance_import
from cases.models import Case, Property
from cases.spreadsheets import xlsx_file
from ladder.states import State
from recovery.confirmations.asking import prepare_request
from refunddesk.web.display.first_steps import first_steps
from tests.support.house_format import TODAY
from tests.support.spreadsheets import (
    ago,
    credit,
    import_register,
    import_statement,
    refund,
    sheet,
)

pytestmark = pytest.mark.usefixtures("db", "clock")

HOSTILE = "=<script>alert(1)</script>"


@pytest.fixture
def client(signed_in, clerk):
    return signed_in(clerk)


def send(client, content, contents="register", name="refunds.csv"):
    sent = {"contents": contents, "file": SimpleUploadedFile(name, content)}
    return client.post(reverse("imports"), sent, follow=True)


def submit(client, page, *, apply=True, **changes):
    """Send the mapping form as the page drew it."""
    shown = {field.name: field.value() or "" for field in page.context.get("form") or ()}
    url = reverse("import-confirm", args=[page.context["file"].pk])
    return client.post(url, shown | changes | ({"apply": ""} if apply else {}), follow=True)


def cells(content):
    return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()


def test_a_corrected_mapping_is_previewed_then_imported_then_remembered(client):
    parties = {"property_name": "Quay Inn", "intermediary_name": "Larkspur Travel"}
    page = send(client, b"Folio,Back\nB-1,10.00 EUR")
    assert "cannot be read until you give the column with the booking" in page.text

    page = submit(client, page, column_0="booking_reference", column_1="authorised", **parties)
    assert "Import 1 row" in page.text
    assert not Case.objects.exists()
    assert "Imported 1 row." in submit(client, page).text

    page = send(client, b"Folio,Back\nB-2,20.00 EUR")
    assert "As last time" in page.text
    submit(client, page)
    assert Case.objects.filter(property__name="Quay Inn").count() == 2


def test_two_columns_cannot_share_a_meaning(client):
    page = submit(client, send(client, sheet(refund())), column_0="booking_reference")

    assert (page.status_code, Case.objects.count()) == (400, 0)
    assert "“Authorisation” already has this meaning" in page.text


def test_a_question_is_answered_on_the_page(client):
    page = send(client, sheet(refund(Authorised_on="4/7/2026", Remitted_on="6/7/2026")))
    url = reverse("import-answer", args=[page.context["file"].pk])
    submit(client, client.post(url, {"topic": "date_order", "value": "day_first"}, follow=True))

    assert Case.objects.get().remitted_on.isoformat() == "2026-07-06"


def test_refused_rows_download_as_text_and_import_once_corrected(client):
    content = sheet(refund(1), refund(2, Guest="Li", Authorised="all"))
    page = submit(client, send(client, content.replace(b"Li", HOSTILE.encode())))
    download = client.get(reverse("import-refused", args=[page.context["file"].pk]))
    header, row = cells(download.getvalue())
    assert row[header.index("Guest")] == HOSTILE
    assert row[-2] == 3
    assert row[-1].startswith("Authorised: “all”")

    row[header.index("Authorised")] = 500
    page = send(client, xlsx_file(header, [row]), name="refused-rows.xlsx")
    assert "As last time" in page.text
    assert "<script>alert" not in page.text
    submit(client, page)
    assert Case.objects.count() == 2


def test_the_template_imports_as_it_is_once_filled_in(client):
    (header,) = cells(client.get(reverse("import-template", args=["register", "xlsx"])).getvalue())
    row = {"Booking reference": "B-1", "Property": "Quay Inn", "Intermediary": "Larkspur"}
    row |= {"Currency": "EUR", "Amount authorised": 88.2}
    submit(client, send(client, xlsx_file(header, [map(row.get, header)]), name="ours.xlsx"))

    assert Case.objects.get().authorised == 8820


def test_a_requests_workbook_imports_with_no_mapping(client, file_case, recoverer):
    case = file_case()
    request = prepare_request(intermediary=case.intermediary, actor=recoverer, today=TODAY)
    rows = cells(bytes(request.workbook))
    rows[-1][9:12] = [500, ago(30), "74000000000000000000001"]

    page = send(client, xlsx_file(rows[0], rows[1:]), "register", "answered.xlsx")
    assert "What each column means" not in page.text
    submit(client, page)

    assert Case.objects.get().state == State.PASSED_IN_FULL
    assert "74000000000000000000001" in client.get(case.get_absolute_url()).text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("empty.csv", b"", "empty"), ("scan.xlsx", b"%PDF-1.7 ...", "PDF")],
)
def test_a_file_that_is_no_table_gets_its_cause(client, name, content, cause):
    assert cause in send(client, content, name=name).text


def test_a_large_file_shows_its_progress_until_a_worker_has_finished(client, monkeypatch):
    monkeypatch.setattr(services, "SMALL_BYTES", 0)
    page = send(client, sheet(refund(1), refund(2)))
    url = page.context["file"].get_absolute_url()
    Import.objects.update(done=1, total=2)
    assert "Reading: 1 of 2 rows" in client.get(url, headers={"HX-Request": "true"}).text

    advance_import(job_id=page.context["file"].pk)
    assert client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Import 2 rows" in client.get(url).text


def test_undoing_needs_a_reason(client, clerk):
    url = reverse("import-undo", args=[import_register(refund(), actor=clerk).pk])

    assert (client.post(url).status_code, Case.objects.count()) == (400, 1)
    assert "Last year" in client.post(url, {"reason": "Last year"}, follow=True).text
    assert not Case.objects.exists()


def test_the_case_page_shows_a_credit_and_its_later_reversal(client, file_case):
    case = file_case()
    import_statement(credit(Trace="T-77"), covers_from=ago(45))
    import_statement(credit(Trace="T-77", Status="Reversed", Date=ago(29)), name="later.csv")

    page = client.get(case.get_absolute_url())

    assert page.context["case"].state == State.PAST_TERMS
    assert page.text.count("<code>T-77</code>") == 2
    assert "A credit of 500.00 EUR was reversed</span>" in page.text
    assert f"cover this refund up to {ago(29):%-d %b %Y}" in page.text


def test_a_waiting_line_is_matched_taken_off_again_and_set_aside(client, file_case):
    case = file_case()
    line = import_statement(credit(Booking="7001")).lines.get()
    assert line.get_absolute_url() in client.get(case.get_absolute_url()).text
    assert f"Match to {case}" in client.get(line.get_absolute_url()).text

    client.post(reverse("line-match", args=[line.pk]), {"case": case.pk})
    assert Case.objects.get().state == State.PASSED_IN_FULL
    client.post(reverse("line-unmatch", args=[line.pk]), {"reason": "Another guest."})
    assert (Case.objects.get().state, Line.objects.waiting().count()) == (State.PAST_TERMS, 1)
    client.post(reverse("line-set-aside", args=[line.pk]), {"reason": "Another hotel's."})
    assert "Another hotel" in client.get(reverse("lines"), {"show": "set-aside"}).text


def test_a_line_matched_by_its_reference_cannot_be_taken_off(client, file_case):
    file_case()
    url = reverse("line-unmatch", args=[import_statement(credit()).lines.get().pk])

    assert client.post(url, {"reason": "I doubt it."}).status_code == 409


def test_limited_staff_see_their_cases_lines_but_not_the_files(client, clerk):
    file = import_register(refund(), refund(2, Authorised="all"))
    line = import_statement(credit(Booking="7001")).lines.get()
    Property.objects.get().staff.add(clerk)

    for name in ("import", "import-original", "import-refused"):
        assert client.get(reverse(name, args=[file.pk])).status_code == 404
    assert client.get(line.get_absolute_url()).status_code == 404
    page = client.get(Case.objects.get().get_absolute_url()).text
    assert "register.csv, row 2" in page
    assert file.get_absolute_url() not in page
    assert "statement.csv" not in page


def test_only_its_sender_or_a_supervisor_changes_an_import(client, signed_in, recoverer, auditor):
    file = send(client, sheet(refund())).context["file"]

    for other in map(signed_in, (recoverer, auditor)):
        assert "Import 1 row" not in other.get(file.get_absolute_url()).text
        assert other.post(reverse("import-discard", args=[file.pk])).status_code == 403
    assert Import.objects.get().stage == Stage.PREVIEW


@pytest.mark.parametrize(
    ("changes", "steps"), [({}, 3), ({"Amount_remitted": None, "Remitted_on": None}, 4)]
)
def test_the_checklist_asks_for_remittances_only_if_the_register_has_none(clerk, changes, steps):
    import_register(refund(**changes))

    assert [step.is_done for step in first_steps(clerk)] == [False, True, False, False][:steps]


def test_once_there_are_cases_the_checklist_is_for_supervisors_who_can_hide_it(
    client, signed_in, supervisor
):
    assert "First steps" in client.get("/").text
    import_register(refund())
    assert "First steps" not in client.get("/").text

    client = signed_in(supervisor)
    assert "1 of 3 done" in client.get("/").text
    assert "First steps" not in client.post(reverse("first-steps-hide"), follow=True).text


def test_the_result_says_what_its_undetermined_cases_lack(client):
    rows = refund(), refund(2, Amount_remitted="", Remitted_on="")
    page = submit(client, send(client, sheet(*rows)))
    assert "1 undetermined case has no remittance date" in page.text
    assert "2 undetermined cases have no agreement on file" in page.text
