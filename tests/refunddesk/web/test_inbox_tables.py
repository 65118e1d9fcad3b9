"""One table's page: how it is read, and importing or undoing it."""

import io

import pytest
from django.urls import reverse
from python_calamine import CalamineWorkbook

from cases.files.spreadsheets import xlsx_file
from cases.imports import actions
from cases.models import Case, Property
from cases.models.imports import Import, Stage
from cases.tasks import work_off
from ladder.states import State
from recovery.requests.asking import prepare_request
from tests.support.house_format import TODAY
from tests.support.inbox import drop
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


def send(client, content, name="refunds.csv", contents=None):
    """The page of the table in this file."""
    drop(client, {name: content})
    file = Import.objects.latest("pk")
    if contents:
        given = {f"file{file.pk}-contents": contents}
        return client.post(reverse("import-answer", args=[file.pk]), given, follow=True)
    return client.get(file.get_absolute_url())


def submit(client, page, *, apply=True, **changes):
    """Send the mapping form as the page drew it."""
    shown = {field.name: field.value() or "" for field in page.context.get("form") or ()}
    url = reverse("import-confirm", args=[page.context["file"].pk])
    return client.post(url, shown | changes | ({"apply": ""} if apply else {}), follow=True)


def cells(content):
    return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()


def test_a_corrected_mapping_is_previewed_then_imported_then_remembered(client):
    parties = {"property_name": "Quay Inn", "intermediary_name": "Larkspur Travel"}
    page = send(client, b"Folio,Back\nB-1,10.00 EUR", contents="register")
    assert "Which property is this file from?" in page.text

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
    assert client.post(url).status_code == 400
    given = {f"file{page.context['file'].pk}-date_order": "day_first"}
    submit(client, client.post(url, given, follow=True))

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

    page = send(client, xlsx_file(rows[0], rows[1:]), "answered.xlsx")
    assert "What each column means" not in page.text
    submit(client, page)

    assert Case.objects.get().state == State.PASSED_IN_FULL
    assert "74000000000000000000001" in client.get(case.get_absolute_url()).text


def test_a_large_file_shows_its_progress_until_a_worker_has_finished(client, monkeypatch):
    monkeypatch.setattr(actions, "SMALL_BYTES", 0)
    page = submit(client, send(client, sheet(refund(1), refund(2))))
    url = page.context["file"].get_absolute_url()
    Import.objects.update(done=1)
    assert "Importing: 1 of 2 rows" in client.get(url, headers={"HX-Request": "true"}).text

    Import.objects.update(done=0)
    work_off(Import)
    assert client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Imported 2 rows" in client.get(url).text


def test_a_table_is_read_again_as_another_sort_or_discarded(client):
    file = send(client, sheet(refund())).context["file"]

    client.post(reverse("import-reread", args=[file.pk]), {"contents": "remittances"})
    assert Import.objects.get().mapping["columns"]["remitted"] == "Amount_remitted"

    assert client.post(reverse("import-discard", args=[file.pk])).url == f"/inbox/{file.upload_id}/"
    assert not Import.objects.exists()


def test_undoing_needs_a_reason(client, clerk):
    url = reverse("import-undo", args=[import_register(refund(), actor=clerk).pk])

    assert (client.post(url).status_code, Case.objects.count()) == (400, 1)
    assert "Last year" in client.post(url, {"reason": "Last year"}, follow=True).text
    assert not Case.objects.exists()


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


def test_someone_limited_after_importing_the_groups_register_has_lost_it(client, clerk):
    rows = refund(), refund(2, Property="Quay Inn", Guest="Li Wei"), refund(3, Authorised="all")
    file = submit(client, send(client, sheet(*rows))).context["file"]
    Property.objects.get(name__contains="Weir").staff.add(clerk)

    addresses = [reverse(name, args=[file.pk]) for name in ("import-original", "import-refused")]
    addresses += [file.get_absolute_url(), reverse("original", args=[file.original_id])]
    assert {client.get(address).status_code for address in addresses} == {404}
    assert "refunds.csv" not in client.get(file.upload.get_absolute_url()).text
    undo = client.post(reverse("import-undo", args=[file.pk]), {"reason": "Mine was wrong."})
    assert (undo.status_code, Case.objects.count()) == (404, 2)


def test_the_result_says_what_its_undetermined_cases_lack(client):
    rows = refund(), refund(2, Amount_remitted="", Remitted_on="")
    page = submit(client, send(client, sheet(*rows)))
    assert "1 undetermined case has no remittance date" in page.text
    assert "2 undetermined cases have no agreement on file" in page.text
