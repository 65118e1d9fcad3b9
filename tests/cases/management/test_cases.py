import csv
import json
from io import StringIO

import pytest
from django.core.management import call_command

from cases.desk.tasks import finish
from cases.models import Case, Outcome
from cases.register import listing
from ladder.decision import ROW_FIELDS
from tests.support.house_format import TODAY
from tests.support.planted_facts import eur
from tests.support.profiles import SKYLARK, bare_case, setup

pytestmark = pytest.mark.usefixtures("db", "clock")


def printed(*options):
    out = StringIO()
    call_command("cases", *options, stdout=out)
    return out.getvalue()


@pytest.fixture
def register(supervisor):
    setup(SKYLARK)
    bare_case(1)
    bare_case(2, remitted=eur(560), guest_name="=Li")
    done = bare_case(3, money_left=False, case_reference="rc-3")
    finish(case=done, actor=supervisor, version=done.version, outcome=Outcome.CHECKED)


def test_a_row_is_the_ladders_with_the_cases_details(register):
    watched, owing, done = map(json.loads, printed("--format", "jsonl").splitlines())
    assert tuple(watched) == listing.FIELDS
    assert {name: watched[name] for name in watched if name not in ROW_FIELDS} == {
        "booking": "SK-1",
        "guest": "Ines Prado",
        "property": "Mill House",
        "intermediary": "Skylark",
        "authorised": "500.00",
        "due_to_property": "0.00",
        "remitted_on": TODAY.isoformat(),
        "task": "watching",
    }
    assert (owing["case"], owing["due_to_property"], owing["task"]) == ("AU-2", "60.00", "open")
    assert (done["case"], done["remitted_on"], done["task"]) == ("RC-3", None, "finished")


def test_the_csv_holds_no_formula_and_the_table_every_case(register):
    rows = list(csv.DictReader(StringIO(printed("--format", "csv"))))
    assert (rows[1]["guest"], rows[1]["requires_human"]) == ("'=Li", "false")
    assert all(booking in printed() for booking in ("SK-1", "SK-2", "SK-3"))


def test_an_empty_register_prints_no_row():
    assert printed("--format", "jsonl") == ""
    assert "empty" in printed()


def test_each_batch_is_one_query(register, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(listing, "BATCH_SIZE", 2)
    with django_assert_num_queries(3):
        assert len(list(listing.register_rows(Case.objects.all()))) == 3
