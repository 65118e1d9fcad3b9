import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cases.agreements.versions import confirm
from cases.desk.corrections import correct_fact
from ladder import kinds
from ladder.money import Money
from ladder.periods import Period
from tests.support.agreements import NO_TERMS, draft, terms
from tests.support.house_format import TODAY


def correct(case, actor, kind, value):
    case.refresh_from_db()
    correct_fact(
        case=case,
        actor=actor,
        version=case.version,
        today=TODAY,
        kind=kind,
        value=value,
        reason="Misread.",
    )


@pytest.fixture
def corrected(file_case, supervisor):
    correct(file_case(), supervisor, kinds.PASS_THROUGH_WINDOW, Period(60))


def printed(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def test_evaluate_scores_the_reader_against_what_staff_corrected(corrected, tmp_path):
    assert "Wrote 1 case and" in printed("export_corrected", tmp_path / "out")
    report = json.loads(printed("evaluate", tmp_path / "out", "--format", "json"))
    assert (report["tiers"], report["unknown_key_fields"]) == ({"corrected": 1}, [])
    confusion = report["arms"]["built-in"]["confusion"]
    assert confusion == {"unconfirmed-within-terms": {"unconfirmed-past-terms": 1}}


def test_the_key_owes_nothing_to_an_agreement_that_is_not_in_the_file(
    file_case, supervisor, tmp_path
):
    case = file_case(**NO_TERMS)
    confirm(
        version=draft(case.intermediary, supervisor), actor=supervisor, today=TODAY, terms=terms()
    )
    correct(case, supervisor, kinds.COMMISSION, Money(4000, "EUR"))
    case.refresh_from_db()
    printed("export_corrected", tmp_path / "out")
    key = json.loads((tmp_path / "out" / "key.jsonl").read_text())
    assert (case.state, key["state"]) == ("unconfirmed-past-terms", "needs-agency-confirmation")


def test_a_folder_in_use_is_left_alone(corrected, tmp_path):
    (tmp_path / "key.jsonl").write_text("mine")
    with pytest.raises(CommandError, match="not empty"):
        printed("export_corrected", tmp_path)
    assert (tmp_path / "key.jsonl").read_text() == "mine"


def test_with_no_corrections_nothing_is_written(file_case, tmp_path):
    file_case()
    with pytest.raises(CommandError, match="nothing to export"):
        printed("export_corrected", tmp_path / "out")
    assert not (tmp_path / "out").exists()
