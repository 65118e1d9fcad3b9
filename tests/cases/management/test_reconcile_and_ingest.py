import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from cases.models import Case
from tests.samples import write_samples
from tests.support.documents import make_zip
from tests.support.house_format import TODAY, case_text
from tests.support.model_server import ModelServer


def reconcile(path, format, out=None):
    out = out or io.StringIO()
    call_command("reconcile", path, "--as-of", str(TODAY), format=format, stdout=out)
    return out.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.txt").write_text(case_text(1), encoding="utf-8")
    (tmp_path / "b.txt").write_bytes(b"")
    (tmp_path / "c.zip").write_bytes(
        make_zip({"in.txt": case_text(2, credits=["500.00"]).encode()})
    )
    return tmp_path


def test_the_samples_match_their_key_on_every_field(tmp_path):
    write_samples(tmp_path, TODAY)
    rows = {row["file"]: row for row in map(json.loads, reconcile(tmp_path, "jsonl").splitlines())}
    keys = [json.loads(line) for line in (tmp_path / "key.jsonl").read_text("utf-8").splitlines()]
    assert len(rows) == len(keys) == 76
    for key in keys:
        row = rows[key["file"]]
        assert row["evidence_quote"] in (key.pop("evidence_quotes") or [None])
        del key["as_of"], key["tier"]
        assert {field: row[field] for field in key} == key
        assert not row["requires_human"]


def test_an_unreadable_file_gets_an_error_row_and_the_others_go_on(folder):
    out = io.StringIO()
    with pytest.raises(CommandError, match="1 of 3 files"):
        reconcile(folder, "jsonl", out)
    first, bad, zipped = map(json.loads, out.getvalue().splitlines())
    assert (first["case"], zipped["file"]) == ("RC-0001", "c.zip/in.txt")
    assert list(bad) == ["file", "error"]
    assert "empty" in bad["error"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"typo.a\.txt cannot be opened"):
        reconcile(tmp_path / "typo" / "a.txt", "table")


def test_a_port_that_does_not_exist_is_refused():
    with pytest.raises(CommandError, match="up to 65535"):
        call_command("serve", "--port", "80000")


def test_csv_and_table_carry_the_same_row(folder):
    (row,) = csv.DictReader(io.StringIO(reconcile(folder / "a.txt", "csv")))
    assert (row["state"], row["shortfall"], row["requires_human"]) == (
        "unconfirmed-past-terms",
        "500.00",
        "false",
    )
    assert "500.00 EUR" in reconcile(folder / "a.txt", "table")


def test_a_text_named_twice_costs_one_model_call(folder, settings):
    with ModelServer() as model:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "mock", model.base_url
        call_command("reconcile", folder / "a.txt", folder / "a.txt", stdout=io.StringIO())
    assert len(model.requests) == 1


def test_ingest_does_the_work_before_it_returns(db, clock, folder):
    with pytest.raises(CommandError, match="1 file needs a person"):
        call_command("ingest", folder, stdout=io.StringIO())
    assert dict(Case.objects.values_list("reference", "state")) == {
        "RC-0001": "unconfirmed-past-terms",
        "RC-0002": "passed-through-in-full",
    }
