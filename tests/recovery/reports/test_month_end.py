from datetime import timedelta
from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import timezone
from python_calamine import CalamineWorkbook

from cases.models.imports import Line
from recovery.demands import following_up, recovering
from recovery.reports.month_end import month_end_workbook
from tests.support.demands import act, sent
from tests.support.house_format import TODAY
from tests.support.planted_facts import eur
from tests.support.profiles import setup
from tests.support.spreadsheets import import_register, refund

pytestmark = pytest.mark.usefixtures("db", "clock")


def sheet(name, month=TODAY):
    book = CalamineWorkbook.from_filelike(BytesIO(month_end_workbook(month, timezone.localdate())))
    return book.get_sheet_by_name(name).to_python()


def tie_out(currency="EUR", month=TODAY):
    header, *rows = sheet("Tie-out", month)
    return {row[1]: row[header.index(currency)] for row in rows}


def test_imported_totals_tie_to_the_states(file_case):
    import_register(refund(1), refund(2), refund(3, Currency="GBP"))
    import_register(refund(2, Authorised="480.00"), refund(4), name="overlapping.csv")
    file_case(5, credits=["500.00"])

    lines = tie_out()

    assert list(lines.values())[:6] == [1980, -480, 500, -20, 1980, 0]
    assert (lines["Undetermined"], lines["Paid in full"]) == (1480, 500)
    assert tie_out("GBP")["Register rows imported"] == 500
    assert [row[0] for row in sheet("Imports")[1:]] == [*["register.csv"] * 2, "overlapping.csv"]


def test_rows_that_wait_or_name_no_known_intermediary_still_tie():
    bare = {"Authorisation": None}
    import_register(refund(1, **bare))
    import_register(refund(1, **bare, Authorised="450.00"), name="corrected.csv")
    journal = {"Booking": "BK-9", "Authorised": "80.00 EUR", "Remark": "Refund through Petrel"}
    columns = {"booking_reference": "Booking", "authorised": "Authorised"}
    mapping = {"columns": columns, "texts": ["Remark"], "property_name": "Quay Inn"}
    import_register(journal, name="journal.csv", **mapping)

    lines = tie_out()
    assert lines["Plus rows that named no known intermediary"] == 80
    assert (lines["Less rows that are no case"], lines["Difference (should be zero)"]) == (-530, 0)

    setup('[[intermediary]]\nname = "Petrel"')
    lines = tie_out()
    assert lines["Authorised on the month's cases"] == 580
    assert lines["Difference (should be zero)"] == 0


def test_a_row_that_went_missing_shows_as_a_difference():
    import_register(refund(1), refund(2))
    Line.objects.filter(row=3).update(minor=49000)
    assert tie_out()["Difference (should be zero)"] == 10


def test_what_was_demanded_is_accounted_for_in_the_month_it_happened(
    file_case, recoverer, supervisor, clock
):
    demand = sent(recoverer, supervisor, file_case(1), file_case(2))
    file_case(3)
    clock.shift(timedelta(days=31))
    later = TODAY + timedelta(days=31)
    first = demand.items.earliest("pk")
    act(
        recovering.record_return,
        demand,
        recoverer,
        item=first,
        amount=eur("120.00"),
        received_on=later,
    )
    act(following_up.write_off, demand, supervisor, items=[first], reason="Agreed at 120.")

    september, october = tie_out(), tie_out(month=later)

    parts = ["Returned to the hotel", "Written off", "Awaiting payment"]
    assert [september[line] for line in ["Demanded", *parts]] == [1000, 120, 380, 500]
    assert september["Open"] == 1000
    done = ["Demands sent", "Recoveries received", "Write-offs"]
    assert [september[line] for line in done] == [1000, 0, 0]
    assert [october[line] for line in done] == [0, 120, 380]
    assert [row[1] for row in sheet("Demands", later)[1:]] == ["RC-0001"]


def test_an_auditor_downloads_it_and_a_bad_month_is_explained(signed_in, auditor):
    client, address = signed_in(auditor), reverse("month-end")
    assert (
        "month-end-2026-09.xlsx" in client.get(address, {"month": "2026-09"})["Content-Disposition"]
    )
    assert "year and month" in client.get(address, {"month": "Sept"}, follow=True).text
