from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cases.agreements.versions import confirm
from cases.intermediaries import setting_up
from cases.intermediaries.terms import terms_on_file
from cases.models import AgreementVersion, Event, Intermediary, Profile, Property
from ladder.periods import Period, Unit
from ladder.states import State
from ladder.values import CommissionBase, CommissionRate, CommissionTerm
from tests.support.agreements import agreement_text, as_proposed, draft, terms
from tests.support.every_row import every_row
from tests.support.house_format import TODAY
from tests.support.profiles import SKYLARK, bare_case, setup

pytestmark = pytest.mark.usefixtures("db", "clock")

GROUP = """
[[property]]
name = "Mill House"
code = "mh"
country = "ie"
email = "accounts@mill.example"
aliases = ["The Mill"]

[[intermediary]]
name = "Möwe Reisen"
code = "MOW"
aliases = ["Moewe"]
email = "refunds@moewe.example"
domains = ["Moewe.example"]
language = "de"
pricing = "commission"
confirms_payments = true
files_come = "monthly"
[intermediary.terms]
source = "Contract, clause 7"
commission = "retained"
commission_rate = "12.5"
commission_base = "booking"
pass_through_window = "10 working days"
claim_window = "3 months"
[[intermediary.exception]]
property = "The Mill"
pricing = "net"
confirms_payments = false
"""
REVISED = GROUP.replace("Contract, clause 7", "Their mail of 3 May")


@pytest.fixture
def run(tmp_path):
    def run(content=None, *options):
        out, path = StringIO(), tmp_path / "group.toml"
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("setup", *(options or [path]), stdout=out, stderr=out)
        return out.getvalue()

    return run


def in_force():
    [on_file] = terms_on_file(Intermediary.objects.all()).values()
    return on_file.in_force


def test_an_empty_install_is_set_up_with_no_user(run):
    assert run(GROUP) == "Added the property Mill House\nAdded the intermediary Möwe Reisen\n"
    mill, agent = Property.objects.get(), Intermediary.objects.get()
    assert (mill.code, mill.country, mill.aliases) == ("MH", "IE", ["The Mill"])
    assert (agent.domains, agent.language) == (["moewe.example"], "de")
    assert set(Profile.objects.values_list("property", "pricing", "confirms_payments")) == {
        (None, "commission", True),
        (mill.pk, "net", False),
    }
    version = in_force()
    assert version.confirmed_by is None
    assert version.terms.rate == CommissionRate(Decimal("12.5"), CommissionBase.BOOKING)
    assert [answer.value for answer in version.terms.answers.values()] == [
        CommissionTerm.RETAINED,
        Period(10, Unit.WORKING_DAYS),
        Period(3, Unit.MONTHS),
    ]


def test_neither_the_same_file_nor_its_export_changes_anything(run):
    run(GROUP)
    before = every_row()
    assert run(GROUP) == run(run(None, "--export")) == "Nothing changed.\n"
    assert every_row() == before


def test_the_export_holds_every_answer(run):
    run(GROUP)
    exported = run(None, "--export")
    keys = {line.partition(" =")[0] for line in GROUP.splitlines()}
    assert keys <= {line.partition(" =")[0] for line in exported.splitlines()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_notepad_is_read(run, encoding):
    run(GROUP.replace("\n", "\r\n").encode(encoding))
    assert Intermediary.objects.get().name == "Möwe Reisen"


@pytest.mark.parametrize(
    ("written", "period"),
    [("21 days", Period(21)), ("2 weeks", Period(14)), ("1 Month", Period(1, Unit.MONTHS))],
)
def test_changed_terms_are_a_new_version(run, written, period):
    run(GROUP)
    assert run(REVISED.replace("3 months", written)).endswith("Möwe Reisen: terms\n")
    assert (in_force().number, in_force().terms.claim_window.value) == (2, period)
    assert AgreementVersion.objects.standing().count() == 2


def test_a_term_that_the_table_leaves_out_is_not_stated(run):
    run(GROUP)
    run(REVISED.replace('claim_window = "3 months"', ""))
    assert in_force().terms.claim_window.value is None


def test_what_a_file_does_not_mention_stays(run):
    run(GROUP)
    before = every_row()
    run('[[intermediary]]\nname = "moewe"\naliases = []')
    assert every_row() == before


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("claim_window", "claim_windw", "1 (Möwe Reisen), terms, claim_windw: There is no such"),
        ("files_come", "files_comes", "Did you mean files_come?"),
        ("[[property]]", "[[hotel]]", "The keys are property, intermediary."),
        ("[[property]]", "[property]", "Head each one with [[property]]"),
        ("[intermediary.terms]", "[[intermediary.terms]]", "single square brackets"),
        ('"3 months"', '"3 monts"', "claim_window: “3 monts” is not a period"),
        ('"3 months"', '"3 months or so"', "is not a period"),
        ('"3 months"', "90", "“90” is not a period"),
        ('"12.5"', '"125"', "commission_rate: “125” is not a rate"),
        ('"net"', '"nett"', "exception 1, pricing: “nett” is not one of"),
        ("= true", '= "yes"', "confirms_payments: Write true or false"),
        ('"ie"', '"Ireland"', "property 1 (Mill House), country"),
        ('["Moewe"]', '"Moewe"', "aliases: Write it as a list"),
        ('"Moewe.example"', '"a b"', "domains 1: “a b” is not a mail domain"),
        ('name = "Möwe Reisen"', "", "intermediary 1, name: This is needed."),
        ('"retained"', "retained", "line 21"),
        ('property = "The Mill"', 'property = "Mall"', "Möwe Reisen: An exception names “Mall”"),
        ("= false", '= false\n[[intermediary]]\nname = "MOEWE"', "lists Möwe Reisen twice"),
        ("= false", '= false\n[[intermediary]]\nname = "X"\naliases = ["Moewe"]', "already means"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_nothing_is_stored(run, right, wrong, message):
    before = every_row()
    with pytest.raises(CommandError) as refusal:
        run(GROUP.replace(right, wrong))
    assert message in str(refusal.value)
    assert every_row() == before


def test_a_missing_file_is_named(run):
    with pytest.raises(CommandError, match=r"group\.toml cannot be opened"):
        run()


def test_a_profile_decides_the_cases_on_file_again():
    case = bare_case()
    setup(SKYLARK)
    case.refresh_from_db()
    assert case.is_watched
    setup(SKYLARK + 'pass_through_window = "21 days"')
    case.refresh_from_db()
    assert (case.state, case.is_watched) == (State.WITHIN_TERMS, False)
    assert Event.objects.filter(action="intermediary.changed").count() == 2


def test_an_exception_answers_for_its_property_alone():
    here, there = bare_case(1), bare_case(2, property_name="Quay House")
    exception = '[[intermediary.exception]]\nproperty = "Quay House"\nconfirms_payments = true'
    setup(SKYLARK + exception)
    here.refresh_from_db()
    there.refresh_from_db()
    assert (here.is_watched, there.is_watched) == (True, False)
    assert there.current().decision.owed == here.current().decision.owed


def test_only_a_new_name_sends_waiting_lines_looking_again(monkeypatch):
    calls = []
    monkeypatch.setattr(setting_up, "try_new_names", calls.append)
    setup(SKYLARK)
    setup(SKYLARK.replace("15", "16").replace("Extranet", "A mail"))
    assert calls == [TODAY]


def test_terms_with_dates_are_neither_overwritten_nor_exported(run, supervisor):
    version = draft(Intermediary.objects.create(name="Skylark"), supervisor)
    confirm(version=version, actor=supervisor, today=TODAY, terms=terms(starts_on=TODAY))
    assert "Skylark: Its terms were left as they are." in run(SKYLARK)
    assert AgreementVersion.objects.get() == version
    assert Profile.objects.get().pricing == "commission"
    assert "Its terms are left out" in run(None, "--export")


def test_an_uploaded_agreement_keeps_the_clauses_of_unchanged_terms(run, supervisor):
    version = draft(Intermediary.objects.create(name="Skylark"), supervisor, agreement_text())
    confirm(version=version, actor=supervisor, today=TODAY, terms=as_proposed(version))
    exported = run(None, "--export")
    assert run(exported) == "Nothing changed.\n"
    changed = exported.replace("90 days", "60 days")
    with pytest.raises(CommandError, match="from 90 days to 60 days, so it needs a new source"):
        run(changed)
    changed = changed.replace("agreement.txt", "A mail")
    run(changed)
    assert run(changed) == "Nothing changed.\n"
    revised = in_force()
    assert (revised.agreement, revised.papers.count()) == (version.agreement, 1)
    assert revised.terms.pass_through_window.quote
    assert revised.terms.claim_window.quote is None
