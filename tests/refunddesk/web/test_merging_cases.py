"""Making one case of two, and the page of a case that has left the register."""

import pytest
from django.urls import reverse

from cases.history import add_note
from cases.models import Alert, Case, Revision, Task
from recovery.receipts import verify_history, write_receipt
from tests.support import demands
from tests.support.house_format import TODAY
from tests.support.papers import CHARGEBACK, add
from tests.support.spreadsheets import ago, credit, import_register, import_statement, refund

pytestmark = pytest.mark.usefixtures("db", "clock")

LISTINGS = {
    "one file": [[refund(1), refund(2)]],
    "two files": [[refund(1)], [refund(2)]],
    "two numbers": [[refund(1, Case_reference="RC-1")], [refund(2, Case_reference="RC-2")]],
}


@pytest.fixture
def client(signed_in, supervisor):
    return signed_in(supervisor)


def booked(number):
    return Case.objects.get(booking_reference=f"BK-{7000 + number}")


def merge(client, case, into, reason="One refund."):
    given = {"into": into.pk if into else "", "reason": reason}
    return client.post(reverse("case-merge", args=[case.pk]), given, follow=True)


@pytest.mark.parametrize(("loser", "winner"), [(1, 2), (2, 1)])
@pytest.mark.parametrize("listing", LISTINGS)
def test_two_listings_become_one_case_and_stay_one(client, listing, loser, winner):
    def import_all():
        for rows in LISTINGS[listing]:
            import_register(*rows)
        import_statement(credit(loser))

    import_all()
    case, into = booked(loser), booked(winner)

    merge(client, case, into)
    import_all()

    assert list(Case.objects.values_list("pk", "credited", "due_to_property")) == [
        (into.pk, 50000, 0)
    ]
    assert not Task.objects.open().filter(case=case).exists()


def test_the_history_and_the_receipts_of_a_merged_case_are_kept(client, supervisor):
    import_register(refund(1), refund(2))
    case, into = booked(1), booked(2)
    add_note(case=case, actor=supervisor, note="Rang the guest.")
    add(case, supervisor, "correspondence", CHARGEBACK)
    determination = case.determinations.latest("pk")
    sealed = write_receipt(determination).sha256
    assert f'value="{into.pk}"' in client.get(reverse("case-merge", args=[case.pk])).text

    assert "Rang the guest." in merge(client, case, into).text

    assert f'merged into <a href="{into.get_absolute_url()}"' in (
        client.get(case.get_absolute_url()).text
    )
    assert (into.documents.count(), Alert.objects.get().case) == (1, into)
    assert write_receipt(determination).sha256 == sealed
    assert verify_history(determination).holds


@pytest.mark.parametrize("keeps_the_row", [True, False])
def test_a_case_file_and_a_row_become_one_case_either_way(client, file_case, keeps_the_row):
    filed = file_case(1)
    import_register(refund(2))
    case, into = (filed, booked(2)) if keeps_the_row else (booked(2), filed)

    merge(client, case, into)

    assert Case.objects.get() == into
    assert set(into.sources.filter(retracted_at=None).values_list("type", flat=True)) == {
        "case-file",
        "register-row",
    }


def test_of_two_case_files_the_second_waits_as_a_revision(client, file_case):
    case, into = file_case(1), file_case(2)

    merge(client, case, into)

    assert (Case.objects.get().reference, Revision.objects.get().case) == ("RC-0002", into)


def test_what_cannot_be_merged_says_why(client, file_case, recoverer, supervisor):
    demanded, other = file_case(1), file_case(2)
    demands.sent(recoverer, supervisor, demanded)
    import_register(refund(3), refund(3, Remitted_on=ago(10)))
    twice = Case.objects.filter(booking_reference="BK-7003")

    assert merge(client, other, demanded, reason="").status_code == 400
    assert "Choose another case" in merge(client, other, None).text
    assert "Choose another case" in merge(client, other, other).text
    assert "A demand has been sent on RC-0001" in merge(client, demanded, other).text
    assert "two remittances of one refund" in merge(client, *twice).text
    assert Case.objects.count() == 4


def test_an_undone_case_keeps_its_page_its_urgent_flag_and_its_receipts(client, supervisor):
    file = import_register(refund())
    case = Case.objects.get()
    add(case, supervisor, "correspondence", CHARGEBACK)
    client.post(reverse("import-undo", args=[file.pk]), {"reason": "Last year's."})
    assert case.get_absolute_url() in client.get(reverse("alerts")).text

    page = client.get(case.get_absolute_url()).text

    assert f"left the register on {TODAY:%-d %b %Y}" in page
    assert CHARGEBACK in page
    for name in ("receipt-check", "receipt"):
        assert client.get(reverse(name, args=[case.determination_id])).status_code == 200
    url = reverse("alert-acknowledge", args=[Alert.objects.get().pk])
    assert client.post(url, follow=True).status_code == 200
    assert Alert.objects.get().acknowledged_by == supervisor
