import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.errors import Refused
from cases.imports import actions
from cases.imports.choices import match_line
from cases.models import Case, Intermediary, Property, Source, Task
from cases.models.imports import Import, Line
from ladder import kinds
from ladder.money import Money
from ladder.states import State
from tests.support.house_format import TODAY, case_text
from tests.support.spreadsheets import ago, answer, import_register, refund, unremitted


def states():
    return list(Case.objects.order_by("pk").values_list("state", flat=True))


def refusals(file):
    return list(file.refusals.order_by("row").values_list("row", "column", "cause"))


def test_each_row_becomes_a_routed_case():
    file = import_register(refund(1), refund(2, Guest="Li Wei", Period="2026-q3"))

    case = Case.objects.get(authorisation_reference="RA-5002")
    assert (case.guest_name, case.period, case.remitted_on) == ("Li Wei", "2026-Q3", ago(40))
    assert (case.property.name, case.intermediary.name) == (
        "The Weir House, Sligo",
        "Larkspur Travel",
    )
    assert case.sources.get().label == "register.csv, row 3"
    assert Task.objects.open().count() == 2
    assert (file.summary["counts"], file.summary["totals"]) == ({"new": 2}, {"EUR": 100000})


def test_a_preview_counts_every_row_and_changes_nothing():
    import_register(refund(1), refund(2))
    rows = (
        refund(1),
        refund(2, Authorised="450.00"),
        refund(3, Intermediary="Tern"),
        refund(4, Authorised="lots"),
    )
    file = import_register(*rows, applies=False)

    assert file.summary["counts"] == {"unchanged": 1, "changed": 1, "new": 1}
    assert file.summary["examples"]["changed"][0]["amount"] == "450.00 EUR"
    assert "Tern (intermediary)" in file.summary["notes"][0]
    assert [refusal[:2] for refusal in refusals(file)] == [(5, "Authorised")]
    assert [model.objects.count() for model in (Case, Source, Line, Intermediary)] == [2, 2, 2, 1]


@pytest.mark.parametrize(
    "remittance",
    [
        {"Amount_remitted": None, "Remitted_on": None},
        {"Amount_remitted": "", "Remitted_on": ""},
        {"Amount_remitted": "0.00", "Remitted_on": "-"},
        {"Amount_remitted": "", "Remitted_on": "", "Remittance_status": ""},
    ],
)
def test_a_missing_remittance_is_unknown(remittance):
    import_register(refund(**remittance))

    reasons = Case.objects.get().current().decision.reasons
    assert [reason.code for reason in reasons] == ["missing:money_left"]


@pytest.mark.parametrize("status", ["Scheduled", "FAILED", "not remitted"])
def test_only_a_status_says_not_remitted(status):
    import_register(refund(Remittance_status=status))

    assert states() == [State.NOT_REMITTED]


def test_a_changed_row_replaces_its_earlier_source():
    import_register(unremitted())
    file = import_register(refund(Authorised="450.00"), name="later.csv")

    case = Case.objects.get()
    assert file.summary["counts"] == {"changed": 1}
    assert (case.authorised, case.remitted_on) == (45000, ago(40))
    sources = {source.pk: source.label for source in case.sources.all()}
    (authorised,) = case.current().facts.of(kinds.AUTHORISED)
    assert sources[authorised.source] == "later.csv, row 2"


def test_a_file_with_fewer_columns_erases_nothing():
    import_register(refund())
    before = Case.objects.get().determination_id
    dropped = ("Guest", "Commission", "Authorised_on", "Amount_remitted", "Remitted_on")

    file = import_register(refund(**dict.fromkeys(dropped)))

    assert file.summary["counts"] == {"unchanged": 1}
    assert Case.objects.get().determination_id == before


def test_a_corrected_remittance_date_changes_its_case():
    import_register(refund())
    file = import_register(refund(Remitted_on=ago(39)))

    assert (file.summary["counts"], Case.objects.get().remitted_on) == ({"changed": 1}, ago(39))


def test_the_same_file_again_does_not_undo_a_correction():
    for amount in ("500.00", "450.00", "500.00"):
        import_register(refund(Authorised=amount))

    assert Case.objects.get().authorised == 45000


@pytest.mark.parametrize(("is_further", "amounts"), [(False, [15000]), (True, [51000, 15000])])
def test_a_person_says_whether_another_amount_corrects_a_refund_with_no_reference(
    clerk, is_further, amounts
):
    for amount in ("510.00", "150.00"):
        import_register(unremitted(Authorisation=None, Authorised=amount))
    line, case = Line.objects.waiting().get(), Case.objects.get()
    assert case.authorised == 51000

    match_line(line=line, case=case, actor=clerk, today=TODAY, is_further=is_further)
    import_register(unremitted(Authorisation=None, Authorised="150.00", Guest="A. Dvořák"))

    assert [case.authorised for case in Case.objects.order_by("pk")] == amounts
    assert not Line.objects.waiting().exists()


def test_an_authorisation_in_the_future_needs_a_person():
    import_register(refund(Authorised_on=ago(-900)))

    assert Case.objects.get().requires_human


def test_a_refund_that_was_turned_down_is_left_out_and_counted():
    file = import_register(unremitted(1, Status="Approved"), unremitted(2, Status="Rejected"))

    assert (Case.objects.count(), file.summary["left_out"]) == (
        1,
        {"where Status is “Rejected”": 1},
    )


def test_two_exports_whose_dates_overlap_give_each_row_once():
    import_register(refund(1), refund(2))
    file = import_register(refund(2), refund(3))

    assert file.summary["counts"] == {"unchanged": 1, "new": 1}
    assert (Case.objects.count(), Source.objects.count()) == (3, 3)


def test_references_match_whatever_their_case_and_spaces():
    import_register(refund())
    file = import_register(refund(Authorisation=" ra- 5001", Booking="bk-7001 "))

    assert file.summary["counts"] == {"unchanged": 1}


@pytest.mark.parametrize(
    "rows",
    [
        (refund(1), refund(2)),
        (refund(1), refund(2, Booking="BK-7001")),
        (refund(Authorisation=None), refund(Authorisation=None)),
    ],
    ids=["two bookings", "two authorisations on one booking", "one booking and no authorisation"],
)
def test_two_refunds_with_the_same_date_and_amount_are_both_kept_once(rows):
    import_register(*rows)
    again = import_register(*rows)

    assert again.summary["counts"] == {"unchanged": 2}
    assert states() == [State.UNDETERMINED] * 2


def test_a_later_refund_on_a_booking_does_not_replace_the_first():
    import_register(refund(Authorisation=None))
    import_register(refund(Authorisation=None, Authorised_on=ago(12), Remitted_on=ago(10)))

    assert states() == [State.UNDETERMINED] * 2


@pytest.mark.parametrize("order", [(40, 20), (20, 40)])
@pytest.mark.parametrize("together", [True, False])
def test_only_the_later_remittance_is_the_duplicate(order, together):
    rows = [refund(Remitted_on=ago(days), Run=f"SR-{days}") for days in order]
    for batch in [rows] if together else zip(rows):
        import_register(*batch)

    first, later = Case.objects.order_by("remitted_on")
    assert (first.state, later.state, later.repeats) == (State.UNDETERMINED, State.DUPLICATE, first)


@pytest.mark.parametrize("column", ["Settlement_ID", "Case"])
def test_a_duplicate_on_the_same_day_is_found_by_its_own_reference(column):
    import_register(refund(**{column: "A-1"}))
    import_register(refund(**{column: "A-2"}))

    assert states() == [State.UNDETERMINED, State.DUPLICATE]


@pytest.mark.parametrize("other", [{"Intermediary": "Tern Holidays"}, {"Property": "Quay Inn"}])
def test_the_same_reference_between_other_parties_is_no_duplicate(other):
    import_register(refund(), refund(Remitted_on=ago(20), **other))

    assert states() == [State.UNDETERMINED] * 2


def test_part_payments_are_one_remittance_and_their_excess_is_due_to_the_property():
    import_register(
        *(refund(Amount_remitted="250", Remitted_on=ago(days)) for days in (40, 30, 20))
    )

    assert (Case.objects.get().remitted_on, Case.objects.get().due_to_property) == (ago(40), 25000)


def test_a_duplicate_goes_when_the_first_remittance_turns_out_to_have_failed():
    later = refund(Remitted_on=ago(20), Remittance_status="sent")
    import_register(refund(Remittance_status="sent"), later)
    import_register(refund(Remittance_status="returned"), later)

    assert (states(), Case.objects.get().remitted_on) == ([State.UNDETERMINED], ago(20))


def test_a_case_file_is_the_duplicate_of_an_earlier_row(file_case):
    import_register(refund(Remitted_on=ago(60)))

    assert file_case(1).state == State.DUPLICATE


@pytest.mark.parametrize("row", [refund(), unremitted(), refund(Authorisation=None)])
@pytest.mark.parametrize("file_first", [True, False])
def test_a_row_and_a_case_file_are_one_case(upload, row, file_first):
    steps = [lambda: upload(case_text(1)), lambda: import_register(row)]
    for step in steps if file_first else reversed(steps):
        step()

    case = Case.objects.get()
    assert (case.reference, case.state) == ("RC-0001", State.PAST_TERMS)
    assert import_register(row).summary["counts"] == {"unchanged": 1}


@pytest.mark.parametrize(
    "text",
    [
        case_text().replace("Property: The Weir House, Sligo (PR-01)\n", ""),
        case_text().replace("The Weir House, Sligo", "THE WEÍR HOUSE – SLIGO"),
    ],
    ids=["no property", "typed differently"],
)
@pytest.mark.parametrize("file_first", [True, False])
def test_they_are_one_case_however_the_file_gives_the_property(upload, text, file_first):
    steps = [lambda: upload(text), lambda: import_register(refund())]
    for step in steps if file_first else reversed(steps):
        step()

    assert Case.objects.get().property == Property.objects.get()


def test_a_file_that_calls_the_property_something_else_is_warned_about(upload):
    import_register(refund(Property="Weir"))
    assert "at Weir, has the same authorisation and booking" in upload(case_text()).warnings[0]


def test_a_name_typed_differently_is_the_same_intermediary():
    names = ["O'Hara Café Tours", "O’Hara Cafe\u0301 Tours", "O'HARA CAFÉ TOURS", "O'Hara Tours"]
    import_register(*(refund(at, Intermediary=name) for at, name in enumerate(names)))
    assert sorted(map(str, Intermediary.objects.all())) == [names[0], names[3]]


def test_a_repeated_row_is_imported_once_and_named():
    file = import_register(refund(), refund())

    assert Case.objects.count() == 1
    assert refusals(file)[0][2].startswith("The row repeats row 2")


def test_rows_that_disagree_about_one_refund_are_both_refused():
    file = import_register(unremitted(), unremitted(Authorised="20.00"), refund(2))

    assert [row for row, *_ in refusals(file)] == [2, 3]
    assert Case.objects.get().authorisation_reference == "RA-5002"


def test_a_case_reference_used_again_does_not_overwrite_another_refund():
    import_register(refund(1, Case="1"))
    import_register(refund(2, Case="1"), refund(3, Case="2"))

    assert [str(case) for case in Case.objects.order_by("pk")] == ["1", "RA-5002", "2"]


BARE = dict.fromkeys(["Property", "Intermediary", "Currency", "Booking_model", "Amount_remitted"])


def test_what_the_file_does_not_say_is_asked_together_and_then_remembered():
    with pytest.raises(Refused, match=r"Which property .* Which intermediary .* Which currency"):
        import_register(refund(**BARE), name="Tern August.csv", intake_lag=0, period="Q3")
    answer(property_name="Quay Inn", intermediary_name="Petrel", currency="gbp")

    import_register(refund(2, **BARE), name="Tern September.csv")

    case = Case.objects.get(authorisation_reference="RA-5002")
    facts = case.current().facts
    assert (case.property.name, case.intermediary.name) == ("Quay Inn", "Petrel")
    assert case.period == f"{ago(42):%Y-%m}"
    assert facts.agreed(kinds.REMITTED) == Money(50000, "GBP")
    assert facts.agreed(kinds.INTAKE_LAG) == 0


@pytest.mark.parametrize(
    ("name", "booking"), [("avocet.csv", "BK-7002"), ("export.csv", "59-4471002")]
)
def test_a_remembered_intermediary_is_not_given_to_a_file_that_it_does_not_fit(name, booking):
    given = {"property_name": "Quay Inn", "intermediary_name": "Petrel", "currency": "EUR"}
    import_register(refund(**BARE), name="export.csv", **given)

    with pytest.raises(Refused, match=r"^Which intermediary"):
        import_register(refund(2, Booking=booking, **BARE), name=name)


def test_a_demand_flag_is_a_silent_demand():
    import_register(refund(1, Demand="Y"), refund(2, Demand="N"))

    assert [case.demand_status for case in Case.objects.order_by("pk")] == ["silent", "none"]


def test_staff_import_only_their_own_properties(clerk):
    Property.objects.create(name="Quay Inn").staff.add(clerk)

    file = import_register(refund(1), refund(2, Property="quay inn"), actor=clerk)

    assert refusals(file) == [(2, "Property", "This is not one of your properties.")]
    assert (Case.objects.count(), Property.objects.count()) == (1, 1)


def test_more_rows_take_no_more_queries():
    def queries(numbers):
        with CaptureQueriesContext(connection) as captured:
            import_register(*map(refund, numbers))
        return len(captured)

    queries([0])
    assert queries(range(10, 25)) == queries([1, 2])


def test_a_file_is_applied_only_once():
    file = import_register(refund())

    with pytest.raises(Refused, match="already been imported"):
        actions.apply(file=Import.objects.get(pk=file.pk), actor=None)
