from datetime import date

import pytest

from ladder import kinds
from ladder.facts import Doubt, Fact, Quote
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.reasons import Cause
from ladder.values import Credit, Demand
from tests.support.readings import File, codes

EUR_90 = Money(9000, "EUR")


@pytest.fixture(params=["built-in", "model"])
def check(request):
    """The same fact, from either reader."""

    def checking(file, kind, value, number=1):
        if request.param == "model":
            return file.recheck([], [file.proposal(kind, value, number)])
        return file.recheck([file.fact(kind, value, number)])

    return checking


@pytest.mark.parametrize(
    ("line", "kind", "right", "wrong"),
    [
        ("authorisation: We approved €90.", kinds.AUTHORISED, EUR_90, Money(9001, "EUR")),
        ("authorisation: We approved €90.", kinds.AUTHORISED, EUR_90, Money(9000, "USD")),
        ("settlement: Sent 2 March 2026.", kinds.REMITTED_ON, date(2026, 3, 2), date(2025, 3, 2)),
        ("terms: Paid in a fortnight.", kinds.PASS_THROUGH_WINDOW, Period(14), Period(15)),
        ("terms: 9 working days.", kinds.CLAIM_WINDOW, Period(9, Unit.WORKING_DAYS), Period(9)),
        ("?: She got €90.", kinds.CREDIT, Credit(EUR_90), Credit(Money(900, "EUR"))),
    ],
)
def test_a_value_stands_only_if_its_sentence_holds_it(check, line, kind, right, wrong):
    assert check(File(line), kind, right).agreed(kind) == right
    facts = check(File(line), kind, wrong)
    assert (facts.stated, codes(facts)) == ((), [f"rejected:{kind.name}"])


@pytest.mark.parametrize("place", ["notes", "> evidence", "> ?", "settlement"])
def test_a_credit_comes_from_nowhere_but_the_evidence(check, place):
    facts = check(File(f"{place}: €90 was credited to the guest."), kinds.CREDIT, Credit(EUR_90))
    assert (facts.stated, codes(facts)) == ((), ["rejected:credit"])


@pytest.mark.parametrize(
    ("place", "stands"), [("settlement", True), ("notes", False), ("> evidence", False)]
)
def test_a_guessed_part_may_be_wrong_but_notes_stay_notes(check, place, stands):
    file = File(f"{place}: €90 was credited to the guest.", doubts=[Doubt(Cause.NO_HEADINGS)])
    facts = check(file, kinds.CREDIT, Credit(EUR_90))
    assert bool(facts.of(kinds.CREDIT)) is stands
    assert "no-headings" in codes(facts)


def test_a_quote_that_matches_only_in_part_is_not_located():
    file = File("authorisation: We approved €90.")
    quote = Quote("We approved €90. It was paid.", 0, 29)
    assert not file.recheck([Fact(kinds.AUTHORISED, EUR_90, quote)]).stated


@pytest.mark.parametrize("quote", [None, Quote("We approved €90.", 0, 16), Quote("", 3, 3)])
def test_a_quote_must_be_the_files_own_words(quote):
    facts = File("authorisation: We approved €80.").recheck([Fact(kinds.AUTHORISED, EUR_90, quote)])
    assert (facts.stated, facts.doubts) == ((), (Doubt(Cause.REJECTED, kinds.AUTHORISED),))


@pytest.mark.parametrize(("place", "stands"), [("authorisation", True), ("notes", False)])
def test_all_of_it_refers_back_to_a_record_only(check, place, stands):
    file = File(f"{place}: She paid €90.", "authorisation: We approved all of it.")
    assert bool(check(file, kinds.AUTHORISED, EUR_90, 2).stated) is stands


def test_today_is_the_day_written_just_above(check):
    file = File("settlement: 2 March 2026", "settlement: Sent today.")
    assert check(file, kinds.REMITTED_ON, date(2026, 3, 2), 2).stated
    assert not check(file, kinds.REMITTED_ON, date(2026, 3, 3), 2).stated


def test_a_day_without_its_year_lies_near_the_files_other_dates(check):
    file = File("header: Written 9 June 2026.", "settlement: Sent on 2 March.")
    assert check(file, kinds.REMITTED_ON, date(2026, 3, 2), 2).stated
    assert not check(file, kinds.REMITTED_ON, date(2019, 3, 2), 2).stated


def test_a_credit_loses_a_reference_and_a_date_that_are_not_there(check):
    file = File("evidence: Advice A-12 shows €90 credited.")
    facts = check(file, kinds.CREDIT, Credit(EUR_90, "A-1", date(2026, 3, 2)))
    assert facts.values(kinds.CREDIT) == [Credit(EUR_90)]


def test_a_demand_loses_an_approver_who_is_not_there(check):
    facts = check(File("notes: A demand went out."), kinds.DEMAND, Demand("Ada Byrne"))
    assert facts.values(kinds.DEMAND) == [Demand()]
