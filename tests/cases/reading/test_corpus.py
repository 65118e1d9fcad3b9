"""The built-in reader against the keys of the samples and of the practice corpus."""

from datetime import date
from functools import cache

import pytest

from tests.samples import generate
from tests.support.case_files import AS_OF, practice_cases, row_of

# A little under what is measured, so that retraining may trade one case for another.
LEAST_SHARE_RIGHT = {"varied": 0.93, "loose": 0.8, "hostile": 0.9}


@cache
def practice_rows():
    return [(row_of(text, date.fromisoformat(key["as_of"])), key) for text, key in practice_cases()]


def share(outcomes):
    return sum(outcomes) / len(outcomes)


def test_the_samples_match_their_key_on_every_field():
    for sample in generate(AS_OF):
        row = row_of(sample.text)
        keyed = {field: value for field, value in sample.key.items() if field in row}

        assert {field: row[field] for field in keyed} == keyed
        assert row["evidence_quote"] in (sample.key["evidence_quotes"] or [None]), sample.file_name
        assert not row["requires_human"], sample.file_name


@pytest.mark.parametrize("field", ["case", "state", "face_reading", "shortfall", "currency"])
@pytest.mark.parametrize("tier", LEAST_SHARE_RIGHT)
def test_most_practice_cases_are_read_right(tier, field):
    right = [row[field] == key[field] for row, key in practice_rows() if key["tier"] == tier]

    assert share(right) >= LEAST_SHARE_RIGHT[tier]


def test_no_practice_case_gets_a_wrong_state_or_shortfall_unflagged():
    unflagged = [(row, key) for row, key in practice_rows() if not row["requires_human"]]
    wrong = [
        key["file"]
        for row, key in unflagged
        if (row["state"], row["shortfall"]) != (key["state"], key["shortfall"])
    ]

    assert wrong == []
    assert len(unflagged) > 0.5 * len(practice_rows())


def test_most_varied_cases_need_no_person():
    # The practice cases are worded more oddly than most, on purpose.
    assert (
        share([r["requires_human"] for r, key in practice_rows() if key["tier"] == "varied"]) < 0.3
    )
