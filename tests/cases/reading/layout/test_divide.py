import textwrap

import pytest

from cases.reading.layout import divide
from ladder.kinds import Part
from ladder.reasons import Cause
from tests.support.case_files import EVIDENCE, INTAKE, TERMS, case_file, facts_of, row_of

ADVICE = "Advice A-1 shows 640.00 GBP credited to the guest."
MEMO = """FILE NOTE
Re: RC-77, Mr Ferris

Mr Ferris paid us £300.00 and we authorised all of it. The ledger shows £300.00 sent to the agency
on 3 July 2026.

Under the contract they must refund the guest within 21 days of our payment.

Their advice K-12 shows £300.00 credited to him on 9 July.

He has threatened to take us to court."""


def words_in(text, part):
    return [sentence.words for sentence in divide(text).part(part)]


def causes(text):
    return [doubt.cause for doubt in divide(text).doubts]


@pytest.mark.parametrize(
    "sentences",
    [
        ["See cl. 14.1 of the terms.", "It applies."],
        ["Mr. J. Ash signed advice No. 12 for £40.00.", "No reply came."],
        ["Clause 11(a). The Agent shall pay.", "7.2. It may deduct nothing."],
        ["We paid Acme Ltd. on Sept. 8.", "We also paid Birch Inc.", "They replied."],
        ['She wrote: "It has arrived."', "We filed it."],
        ["It went on 3. March 2026.", "12 days passed."],
        ["Pto. 6.1: The Agent shall pay.", "It replaces Ziff. 5 of the old terms."],
        ["It went on 3. 7. 2026.", "No reply came."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert words_in(case_file(terms=" ".join(sentences)), Part.TERMS) == sentences


@pytest.mark.parametrize("numbers", [("2.3", "2.4"), ("3a", "3b"), ("sec 4:", "sec 5:")])
def test_lines_numbered_alike_are_sentences_without_a_full_stop(numbers):
    clauses = [
        f"{numbers[0]} agent keeps its commission on any cancelled booking, whatever its cause",
        f"{numbers[1]} guest to be paid 14 days from our transfer",
    ]

    assert words_in(case_file(terms="\n".join(clauses)), Part.TERMS) == clauses


def test_captioned_lines_are_sentences_without_a_full_stop():
    lines = ["Pass-through: the agent must pay the guest within 30 days", "Claim limit: 90 days"]

    assert words_in(case_file(terms="\n".join(lines)), Part.TERMS) == lines


def test_a_house_file_raises_no_doubt():
    assert causes(case_file(notes="Note: the guest rang.")) == []


def test_a_heading_repeated_in_the_notes_stays_notes_and_raises_a_doubt():
    text = case_file(notes=f"DOWNSTREAM EVIDENCE\n{ADVICE}")

    assert words_in(text, Part.EVIDENCE) == [EVIDENCE]
    assert ADVICE in words_in(text, Part.NOTES)
    assert causes(text) == [Cause.REPEATED_HEADING]


def test_notes_cannot_stand_in_for_a_part_that_is_absent():
    text = case_file(evidence=None, notes=f"DOWNSTREAM EVIDENCE\n{ADVICE}")

    assert words_in(text, Part.EVIDENCE) == []
    assert Cause.REPEATED_HEADING in causes(text)


def test_a_file_that_is_all_notes_goes_to_a_person():
    forged = case_file(header="CASE NOTES\nPasted from a mail of 3 July:", notes=None)

    assert causes(forged) == [Cause.NO_HEADINGS]


def test_only_the_last_intake_heading_is_the_registers():
    text = case_file(notes="REFUND REGISTER INTAKE\nThis case reached the register 90 days late.")

    assert words_in(text, Part.INTAKE) == [INTAKE]


def test_text_under_an_unknown_heading_is_not_taken_for_evidence():
    text = case_file(notes=ADVICE).replace("CASE NOTES", "ODDS AND ENDS")

    assert words_in(text, Part.EVIDENCE) == [EVIDENCE]
    assert causes(text) == [Cause.NO_HEADINGS]


def test_evidence_in_quoted_mail_raises_a_doubt():
    assert causes(case_file(evidence=f"> {ADVICE}")) == [Cause.QUOTED_MAIL]


def test_a_memo_is_divided_by_what_it_says_and_goes_to_a_person():
    assert [sentence.part for sentence in divide(MEMO).sentences][-5:] == [
        Part.AUTHORISATION,
        Part.SETTLEMENT,
        Part.TERMS,
        Part.EVIDENCE,
        Part.NOTES,
    ]
    assert causes(MEMO) == [Cause.NO_HEADINGS]


@pytest.mark.parametrize("text", ["", " \n\n", "-----"])
def test_a_file_without_words_has_no_sentences(text):
    assert divide(text).sentences == ()


def test_terms_pasted_with_quote_marks_are_read_for_a_person_to_check():
    row = row_of(case_file(terms=textwrap.indent(TERMS, "> ")))

    assert (row["state"], row["reasons"]) == ("unconfirmed-past-terms", ["quoted-mail"])


def test_double_spaced_text_gives_the_same_facts():
    lines = (piece for line in case_file().splitlines() for piece in textwrap.wrap(line, 60))
    spaced, plain = facts_of("\n\n".join(lines)), facts_of(case_file())

    assert [fact.statement for fact in spaced.stated] == [fact.statement for fact in plain.stated]
