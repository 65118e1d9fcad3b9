"""No test here is given the database, so each also shows that the command needs none."""

import json
import shutil
from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from ladder.policy import default_policy_text
from tests.support import model_server as mock
from tests.support.house_format import case_text
from tests.support.practice import PRACTICE, practice_case

NAMES = ("RC-2001", "RC-2002", "RC-2004")
PAID = {"file": "RC-2001.txt", "state": "passed-through-in-full"}


@pytest.fixture
def folder(tmp_path, settings):
    settings.HOME = tmp_path / "home"
    cases = tmp_path / "cases"
    cases.mkdir()
    for name in NAMES:
        shutil.copy(PRACTICE / f"{name}.txt", cases)
    keys = map(json.loads, (PRACTICE / "key.jsonl").read_text(encoding="utf-8").splitlines())
    write_key(cases, *(key for key in keys if key["case"] in NAMES))
    return cases


@pytest.fixture
def server(settings):
    with mock.ModelServer(default=mock.right_replies(map(practice_case, NAMES))) as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "vendor/mock", server.base_url
        yield server


def write_key(folder, *rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    (folder / "key.jsonl").write_text("\n".join(lines), encoding="utf-8")


def printed(*arguments):
    call_command("evaluate", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def report(*arguments):
    return json.loads(printed(*arguments, "--format", "json"))


def states_right(report):
    return {name: arm["fields"]["state"]["right"] for name, arm in report["arms"].items()}


def test_without_a_model_it_scores_the_baselines_and_the_built_in_reader(folder, settings):
    result = report(folder)
    right = {"majority": 1, "screen": 2, "built-in-unchecked": 3, "built-in": 3}
    assert (states_right(result), result["model"]) == (right, None)
    wrongful = result["arms"]["screen"]["money"]["wrongful_demands"]["currencies"]
    assert wrongful["GBP"]["amount"] == "145.00"
    assert not settings.HOME.exists()


def test_the_model_is_scored_before_and_after_the_recheck(folder, server, settings):
    settings.MODEL_PRICE_INPUT = settings.MODEL_PRICE_CACHED_INPUT = Decimal(1)
    settings.MODEL_PRICE_OUTPUT = Decimal(2)
    server.script.append(mock.reply(mock.empty_reply()))
    result = report(folder)
    assert (states_right(result)["model-unchecked"], states_right(result)["model"]) == (2, 3)
    assert (result["model"]["prompt_tokens"], result["model"]["spend"]) == (4500, "0.006000")


def test_scoring_again_costs_no_call_and_leaves_the_folder_alone(folder, server):
    before = sorted(folder.rglob("*"))
    first, second = report(folder), report(folder)
    assert (first["model"]["calls"], second["model"]["calls"], len(server.requests)) == (3, 0, 3)
    assert states_right(first) == states_right(second)
    assert sorted(folder.rglob("*")) == before


def test_another_text_model_or_request_is_asked_afresh(folder, server, settings, monkeypatch):
    report(folder)
    with (folder / "RC-2001.txt").open("a") as file:
        file.write("\n")
    assert report(folder)["model"]["calls"] == 1
    settings.OPENAI_MODEL = "another"
    assert report(folder)["model"]["calls"] == 3
    monkeypatch.setattr("cases.evaluation.replies.REQUEST_VERSION", "next")
    assert report(folder)["model"]["calls"] == 3


def test_a_failed_call_is_tried_again_but_a_spoilt_reply_is_not(folder, server):
    server.script.extend([mock.status(503), mock.cut_off()])
    first = report(folder)
    assert (len(first["model"]["faults"]), states_right(first)["model"]) == (2, 3)
    assert report(folder)["model"]["calls"] == 1


def test_calls_stop_when_the_quota_is_spent(folder, server):
    server.script.append(mock.status(429, type="insufficient_quota"))
    assert report(folder)["model"]["calls"] == 1


def test_a_damaged_saved_reply_is_asked_for_again(folder, server, tmp_path):
    report(folder, "--replies", tmp_path / "saved")
    next((tmp_path / "saved").rglob("*.json")).write_text('{"raw": ')
    assert report(folder, "--replies", tmp_path / "saved")["model"]["calls"] == 1


def test_saved_only_makes_no_call(folder, server):
    assert report(folder, "--saved-only")["model"]["replies"] == len(server.requests) == 0


def test_no_call_is_paid_for_if_its_reply_could_not_be_saved(folder, server):
    with pytest.raises(CommandError, match="Name another folder with --replies"):
        report(folder, "--replies", folder / "key.jsonl")
    assert server.requests == []


def test_the_table_shows_every_section(folder, server):
    write_key(folder, PAID | {"tier": "[/bold]", "state": "over-passed-to-guest", "nte": "?"})
    table = printed(folder)
    for words in ("1 case (1 [/bold])", "unknown: nte", "Wrongful demands", "Usable replies"):
        assert words in table
    assert "RC-2001.txt Overpaid Paid in full unflagged" in " ".join(table.split())
    assert "The arms compared" in table.splitlines()


def test_a_key_with_one_field_and_no_tier_scores_only_that(folder):
    write_key(folder, {"file": "RC-2002.txt", "demand_status": "tracked"})
    assert list(report(folder)["arms"]["built-in"]["fields"]) == ["demand_status"]
    assert "demand_status" in printed(folder)


def test_codes_are_scored_against_the_policy_given(folder, tmp_path):
    (policy := tmp_path / "policy.toml").write_text(default_policy_text().replace("RC-CLR", "OK"))
    write_key(folder, {"file": "RC-2001.txt", "register_code": "OK"})
    fields = report(folder, "--policy", policy)["arms"]["built-in"]["fields"]
    assert fields["register_code"]["right"] == 1


@pytest.mark.parametrize("nowhere", ["none", None])
def test_an_undetermined_case_is_keyed_with_no_code_or_queue(folder, nowhere):
    (folder / "open.txt").write_text(case_text(window=None), encoding="utf-8")
    write_key(folder, {"file": "open.txt", "register_code": nowhere, "queue": nowhere})
    fields = report(folder)["arms"]["built-in"]["fields"]
    assert fields["register_code"]["right"] == fields["queue"]["right"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_saved_on_windows_is_read(folder, encoding):
    (folder / "key.jsonl").write_bytes(f"\r\n{json.dumps(PAID)}\r\n\r\n".encode(encoding))
    assert states_right(report(folder))["built-in"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{not json", "line 2: it is not a JSON object"),
        ("[1]", "line 2: it is not a JSON object"),
        ({"state": PAID["state"]}, "line 2: `file` is missing"),
        (PAID | {"state": "paid"}, "`state` cannot be 'paid'.*'passed-through-in-full'"),
        (PAID | {"as_of": "01/09/2026"}, "`as_of` cannot be '01/09/2026'"),
        (PAID | {"shortfall": "12,50"}, "`shortfall` cannot be '12,50'"),
        (PAID | {"currency": "€"}, "not an ISO currency code"),
        ({"file": "RC-2002.txt", "status": "paid"}, "it keys nothing"),
        (PAID, "RC-2001.txt is keyed twice"),
        (PAID | {"file": "RC-9.txt"}, "RC-9.txt is not in the folder"),
        (PAID | {"file": "../RC-2001.txt"}, "lies outside the folder"),
        (PAID | {"file": "."}, "cannot be read"),
    ],
)
def test_a_bad_key_line_is_named_before_any_call(folder, server, line, message):
    write_key(folder, PAID, line)
    with pytest.raises(CommandError, match=message):
        report(folder)
    assert server.requests == []


def test_a_folder_without_a_key_is_refused(folder):
    with pytest.raises(CommandError, match="is not a folder"):
        report(folder / "key.jsonl")
    with pytest.raises(CommandError, match=r"has no key\.jsonl"):
        report(folder.parent)
    write_key(folder, "", "")
    with pytest.raises(CommandError, match=r"has no lines|empty"):
        report(folder)
