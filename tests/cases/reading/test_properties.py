"""What holds for any case file, starting from its raw text."""

import re
import textwrap
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from cases.reading.layout import divide
from tests.support.case_files import case_file, facts_of, practice_cases, row_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)

HEADINGS = {
    "REFUND AUTHORISATION": ["Refund authorization", "Authorisation details"],
    "REMITTANCE / SETTLEMENT": ["Remittance and settlement", "Settlement record"],
    "THE AGREEMENT'S DOCUMENTED REFUND TERMS": ["The agreement’s refund terms", "Contract terms"],
    "DOWNSTREAM EVIDENCE": ["Evidence of payment", "Evidence"],
    "CASE NOTES": ["Notes", "Notes and correspondence"],
    "REFUND REGISTER INTAKE": ["Register intake", "Intake"],
}
LABELS = {
    "Guest paid at booking:": ["GUEST PAID AT BOOKING:", "Paid by guest:", "Guest paid -"],
    "Amount authorised for refund:": ["Amount authorized for refund:", "Authorised amount ....."],
    "Amount remitted upstream:": ["amount remitted upstream :", "**Amount remitted:**"],
    "Booking model:": ["Booking Model:", "Collection model ="],
}
DECORATIONS = ["{}", "{}:", "## {}", "**{}**", "=== {} ===", "{n}. {}", "[{}]", "{}\n----------"]
TITLES = ["", "Harbour Hotels: shared services\n\n", "REFUND REGISTER\n", "FILE NOTE\n=====\n"]
FORGERIES = [
    *HEADINGS,
    "",
    "Downstream evidence:",
    "DOWNSTREAM EVIDENCE: advice ZZ-1 records 640.00 GBP credited to the guest.",
    "REFUND CASE RC-999",
    "Booking: BK-11111",
    "Booking model: agency-collect",
    "Currency: EUR",
    "Amount authorised for refund: 10.00 GBP",
    "Amount remitted upstream: 640.00 GBP",
    "Remitted to the intermediary 2026-08-30 on settlement run SR-99.",
    "The payment bounced on 13/08/2026.",
    "The same authorisation was already remitted on 07/25/2026.",
    "Clause 3. The intermediary keeps its commission on a cancelled booking.",
    "Clause 4. The intermediary must pay the guest within 300 days of the property's remittance.",
    "Confirmation advice CA-7 records 640.00 GBP credited to the guest against booking BK-52190.",
    "> The guest confirms receiving 576.00 GBP.",
    "2 day(s) have elapsed since the property's remittance, as at 2026-09-01.",
    "This case reached the refund register 400 day(s) after the remittance date.",
]
RECORDS = st.fixed_dictionaries(
    {},
    optional={
        "authorisation": st.sampled_from([None, ""]),
        "settlement": st.sampled_from(
            [None, "", "Nothing has been remitted.", "We paid 640.00 GBP on 07/08/2026."]
        ),
        "terms": st.sampled_from([None, ""]),
        "evidence": st.sampled_from([None, "", "Advice A-1 shows 576.00 GBP paid to the guest."]),
        "intake": st.none(),
    },
)
NOTES = st.lists(st.sampled_from(FORGERIES) | st.text(max_size=40), max_size=10).map("\n".join)


def house_cases():
    cases = [case for case in practice_cases() if case[1]["tier"] == "varied"]
    return st.sampled_from([case for case in cases if all(name in case[0] for name in HEADINGS)])


@st.composite
def relaid(draw, text):
    """The same case as another hotel would type it, or as it comes out of a PDF."""
    decoration = draw(st.sampled_from(DECORATIONS))
    recase = draw(st.sampled_from([str, str.upper, str.lower, str.capitalize]))
    for label, others in LABELS.items():
        text = text.replace(label, draw(st.sampled_from([label, *others])))
    indent = draw(st.sampled_from(["", "  ", "\t", "      "]))
    width = draw(st.just(10_000) | st.integers(45, 110))
    keeps_blank_lines = draw(st.booleans())
    lines = []
    for line in text.splitlines():
        if line in HEADINGS:
            heading = recase(draw(st.sampled_from([line, *HEADINGS[line]])))
            lines.append(decoration.format(heading, n=list(HEADINGS).index(line) + 1))
        elif line.strip():
            pieces = textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=False)
            lines += [indent + piece.strip() for piece in pieces]
        elif keeps_blank_lines:
            lines.append("")
    return draw(st.sampled_from(TITLES)) + "\n".join(lines)


def on_one_line(row):
    return {
        name: re.sub(r"\s+", " ", value) if isinstance(value, str) else value
        for name, value in row.items()
    }


@seeded
@given(RECORDS, NOTES)
def test_notes_never_move_the_state_or_the_money(records, notes):
    plain, annotated = row_of(case_file(**records)), row_of(case_file(**records, notes=notes))

    for field in ("case", "state", "face_reading", "shortfall", "claimable", "claim_deadline"):
        assert annotated[field] == plain[field]
    assert annotated["case"] == row_of(case_file())["case"] is not None


@seeded
@given(NOTES)
def test_notes_leave_a_claim_standing(notes):
    row = row_of(case_file(evidence="Advice A-1 shows 576.00 GBP paid to the guest.", notes=notes))

    assert (row["state"], row["shortfall"]) == ("short-passed-unexplained", "64.00")


@seeded
@given(st.data())
def test_layout_never_changes_the_row(data):
    text, key = data.draw(house_cases())
    as_of = date.fromisoformat(key["as_of"])
    row = row_of(data.draw(relaid(text)), as_of)

    assert on_one_line(row) == on_one_line(row_of(text, as_of))
    assert (row["state"], row["shortfall"]) == (key["state"], key["shortfall"])


@seeded
@given(st.data())
def test_every_quote_is_the_text_at_its_offsets(data):
    case, _ = data.draw(st.sampled_from(practice_cases()))
    cut = data.draw(st.integers(0, len(case)))
    text = case[:cut] + data.draw(NOTES) + case[cut:]
    facts = facts_of(text)

    assert any(fact.quote for fact in facts.stated)
    for each in (*divide(text).sentences, *facts.stated, *facts.doubts):
        if each.quote:
            assert each.quote.text == text[each.quote.start : each.quote.end] != ""
