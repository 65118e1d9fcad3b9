import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.agreements import (
    COMMISSION,
    DECOY,
    POLISH,
    RATE,
    TO_CLAIM,
    TO_PAY,
    UNRELATED,
    agreement_text,
)
from tests.support.documents import SCANNED_PAGE, make_docx, make_eml, make_msg, make_pdf

TEXT = agreement_text()
BINDS_THE_HOTEL = (
    "Where the Hotel agrees to a refund, the Hotel shall transfer the amount to the Agent within "
    "14 days of its approval, and the Agent shall pay the guest as soon as it can."
)
FREE = "A booking that is cancelled in the free period carries no commission."
LATE = "The Agent keeps its commission on a booking that is cancelled after the free period."


@pytest.fixture
def terms(tmp_path):
    def run(content, name="agreement.txt", format="json", **options):
        file, out = tmp_path / name, io.StringIO()
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("terms", file, format=format, stdout=out, **options)
        return json.loads(out.getvalue()) if format == "json" else out.getvalue()

    return run


FILES = {
    "a.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "a.pdf": make_pdf(TEXT),
    "a.docx": make_docx(TEXT),
    "a.html": "".join(f"<p>{line}</p>" for line in TEXT.splitlines()),
    "a.eml": make_eml("Signed copy attached.", attachments={"a.pdf": make_pdf(TEXT)}),
    "a.msg": make_msg(TEXT),
}


@pytest.mark.parametrize("name", FILES)
def test_each_term_comes_with_its_value_and_its_clause(terms, name):
    found = terms(FILES[name], name)
    for term, value, clause in [
        ("commission", "rebated", COMMISSION),
        ("pass_through_window", "21 days", TO_PAY),
        ("claim_window", "90 days", TO_CLAIM),
    ]:
        assert found[term]["value"] == value
        assert " ".join(found[term]["quote"].split()).endswith(clause)


def test_the_rate_and_the_language_are_given(terms):
    text = agreement_text(UNRELATED, RATE)
    found = terms(text)
    assert (found["language"], found["commission_rate"]["value"]) == ("en", "12.5")
    assert found["commission_rate"]["quote"].endswith(RATE)
    table = terms(text, format="table")
    assert "12.5%" in table
    assert "Language: English" in table


def test_another_language_is_named_on_standard_error(terms):
    errors = io.StringIO()
    found = terms(POLISH, stderr=errors)
    assert (found["language"], found["commission_rate"]) == ("pl", None)
    assert "in Polish" in errors.getvalue()


def test_periods_that_bind_the_hotel_are_no_windows(terms):
    found = terms(agreement_text(UNRELATED, DECOY, BINDS_THE_HOTEL))
    assert (found["pass_through_window"], found["claim_window"]) == (None, None)


def test_conditional_commission_is_left_for_a_person_to_judge(terms):
    text = agreement_text(UNRELATED, FREE, LATE)
    found = terms(text)
    assert found["commission"]["value"] is None
    assert {clause[4:] for clause in found["candidates"]["commission"]} == {FREE, LATE}
    table = terms(text, format="table")
    assert "for a person to judge" in table
    assert table.count("none found") == 3


def test_an_agreement_that_says_nothing_gives_nulls(terms):
    found = terms(agreement_text(UNRELATED))
    assert [found[term] for term in found["candidates"]] == [None] * 4


def test_an_unread_page_is_named_on_standard_error(terms):
    errors = io.StringIO()
    terms(make_pdf(TEXT, SCANNED_PAGE), "a.pdf", stderr=errors)
    assert "were not read: 2" in errors.getvalue()


def test_a_refusal_names_the_file_and_the_cause(terms, tmp_path):
    with pytest.raises(CommandError, match=r"a\.pdf: .*password"):
        terms(make_pdf(TEXT, password="secret"), "a.pdf")
    with pytest.raises(CommandError, match="cannot be opened"):
        call_command("terms", tmp_path / "nowhere.pdf")
