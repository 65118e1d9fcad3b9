import pytest
from django.contrib.auth.models import User

from cases.access import visible_cases
from cases.agreements.versions import confirm
from cases.errors import NotAllowed, Refused
from cases.intermediaries.merging import merge
from cases.intermediaries.terms import terms_on_file
from cases.models import (
    AgreementVersion,
    Case,
    CeilingAccount,
    CeilingEntry,
    Determination,
    Event,
    Intermediary,
    Profile,
    Property,
)
from cases.register.identity import find_party, refresh_all
from ladder.periods import Period
from ladder.states import State
from ladder.values import BookingModel
from recovery.receipts import verify_history, write_receipt
from tests.support.agreements import draft, terms
from tests.support.hotel_group import open_the_group
from tests.support.house_format import TODAY
from tests.support.profiles import SKYLARK, bare_case, setup

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def merged(supervisor):
    def merged(winner, loser):
        return merge(winner=winner, loser=loser, actor=supervisor, today=TODAY)

    return merged


def test_a_case_moves_with_its_history_and_takes_the_winners_terms(merged):
    setup(SKYLARK)
    case = bare_case(intermediary_name="Sky Lark BV")
    then, events = case.current(), set(case.events.all())
    kept = write_receipt(then).sha256

    assert merged(Intermediary.objects.get(name="Skylark"), case.intermediary) == 1
    case.refresh_from_db()
    assert case.intermediary == Intermediary.objects.get()
    assert case.intermediary.aliases == ["Sky Lark BV"]
    assert case.is_watched
    assert events < set(case.events.all())
    assert Event.objects.get(action="intermediary.merged").details["name"] == "Sky Lark BV"
    assert write_receipt(then).sha256 == kept
    assert verify_history(then).holds


@pytest.mark.parametrize("winners_code", ["SKY", None])
def test_the_losers_code_goes_on_finding_the_winner(merged, winners_code):
    ours = bare_case(1, intermediary_code=winners_code)
    theirs = bare_case(2, intermediary_name="Lark", intermediary_code="L-7")
    merged(ours.intermediary, theirs.intermediary)
    bare_case(3, intermediary_name="The Lark Company", intermediary_code="l-7")
    refresh_all([ours.pk, theirs.pk])
    assert Intermediary.objects.get().case_set.count() == 3


def test_a_second_merger_passes_every_spelling_on(merged):
    first, second, third = (
        Intermediary.objects.create(name=name, code=name[:3].upper())
        for name in ("Tern", "Petrel", "Skua")
    )
    merged(second, third)
    merged(first, second)
    assert find_party(Intermediary, "Skua") == find_party(Intermediary, "", "SKU") == first


def test_the_winners_answers_stand_and_the_losers_fill_its_blanks(merged):
    setup(
        SKYLARK
        + '[[intermediary]]\nname = "Lark"\npricing = "net"\nfiles_come = "weekly"\n'
        + 'domains = ["lark.example"]\n[intermediary.terms]\nclaim_window = "9 days"'
    )
    loser, winner = Intermediary.objects.all()
    merged(winner, loser)
    assert list(Profile.objects.values_list("pricing", "files_come")) == [("commission", "weekly")]
    assert Intermediary.objects.get().domains == ["lark.example"]
    versions = winner.agreements.get().versions.order_by("number")
    assert list(versions.values_list("number", "status")) == [(1, "confirmed"), (2, "retired")]
    assert terms_on_file([winner])[winner.pk].entry.claim_window != Period(9)


def test_the_winners_own_cases_gain_the_losers_terms(merged):
    setup(SKYLARK + 'pass_through_window = "21 days"')
    case = bare_case(intermediary_name="Lark")
    merged(case.intermediary, Intermediary.objects.get(name="Skylark"))
    case.refresh_from_db()
    assert case.state == State.WITHIN_TERMS


def test_both_ledgers_count_towards_one_ceiling(merged, supervisor):
    cases = [bare_case(1), bare_case(2, intermediary_name="Lark")]
    for case in cases:
        account = CeilingAccount.objects.create(intermediary=case.intermediary, currency="EUR")
        CeilingEntry.objects.create(
            account=account, case=case, type="demand", amount=5, day=TODAY, actor=supervisor
        )
    merged(*(case.intermediary for case in cases))
    assert CeilingAccount.objects.get().entries.count() == 2


def test_two_properties_cases_may_share_their_references(merged):
    ours = bare_case(case_reference="RC-1")
    theirs = bare_case(case_reference="RC-1", property_name="The Mill")
    merged(ours.property, theirs.property)
    assert list(Property.objects.get().case_set.order_by("pk")) == [ours, theirs]
    assert Case.objects.get(reference="RC-1") == ours


def test_a_withdrawn_case_moves_and_stays_withdrawn(merged):
    ours, theirs = bare_case(1), bare_case(2, property_name="The Mill")
    Case.objects.filter(pk=theirs.pk).update(withdrawn_at=theirs.created_at)
    merged(ours.property, theirs.property)
    assert list(Case.objects.all()) == [ours]
    assert Case.with_withdrawn.get(pk=theirs.pk).property == ours.property


def test_staff_limited_to_the_loser_are_limited_to_the_winner(merged, clerk, recoverer):
    ours, theirs = bare_case(1), bare_case(2, property_name="The Mill")
    bare_case(3, property_name="Quay House")
    clerk.properties.set([theirs.property])
    recoverer.properties.set([ours.property, theirs.property])
    merged(ours.property, theirs.property)
    for user in User.objects.filter(pk__in=[clerk.pk, recoverer.pk]):
        assert set(visible_cases(user)) == {ours, theirs}


def test_terms_for_the_losing_property_cover_the_winner(merged, supervisor):
    case = bare_case(property_name="The Mill", booking_model=BookingModel.PROPERTY_COLLECT)
    winner = Property.objects.create(name="Mill House")
    scoped = terms(properties=(case.property_id,))
    version = draft(case.intermediary, supervisor)
    confirm(version=version, actor=supervisor, today=TODAY, terms=scoped)
    merged(winner, case.property)
    version = AgreementVersion.objects.get()
    assert (version.terms.properties, version.properties.get()) == ((winner.pk,), winner)
    assert Case.objects.get().state == State.WITHIN_TERMS


def test_only_a_supervisor_merges_and_only_once(merged, clerk):
    one, other = (Intermediary.objects.create(name=name) for name in ("Tern", "Petrel"))
    with pytest.raises(NotAllowed):
        merge(winner=one, loser=other, actor=clerk, today=TODAY)
    merged(one, other)
    for pair in ((one, other), (one, one)):
        with pytest.raises(Refused, match="one already"):
            merged(*pair)


def test_a_whole_groups_records_follow_both_mergers(merged):
    made = open_the_group()
    receipts = {each: write_receipt(each).sha256 for each in Determination.objects.all()}
    states = dict(Case.objects.values_list("pk", "state"))
    agent, hotel = Intermediary.objects.create(name="Skua"), Property.objects.create(name="Mill")
    merged(agent, made.case.intermediary)
    merged(hotel, made.weir_house)
    made.sent.refresh_from_db()
    assert (made.sent.intermediary, made.sent.property) == (agent, hotel)
    assert dict(Case.objects.values_list("pk", "state")) == states
    assert {each: write_receipt(each).sha256 for each in receipts} == receipts
