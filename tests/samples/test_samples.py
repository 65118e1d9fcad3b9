import json
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest

from tests.samples import generate, write_samples
from tests.samples.group import ClaimWindow

AS_OF = date(2026, 9, 1)
ISO_DATE = r"\d{4}-\d\d-\d\d"
SHORT = "short-passed-unexplained"
WITHIN = "unconfirmed-within-terms"
PAST = "unconfirmed-past-terms"
UNDETERMINED = "needs-agency-confirmation"
TERMS = "THE AGREEMENT'S DOCUMENTED REFUND TERMS"

# A whole week, a leap day, a new year and the ends of long and short months.
DAYS = [AS_OF + timedelta(offset) for offset in range(7)] + [
    date(2028, 2, 29),
    date(2027, 1, 1),
    date(2027, 2, 28),
    date(2027, 5, 31),
]


@pytest.fixture(
    scope="module",
    params=[(AS_OF, 2026), *((day, seed) for seed, day in enumerate(DAYS))],
    ids=lambda param: f"{param[0]}-seed-{param[1]}",
)
def samples(request):
    return generate(*request.param)


def in_state(samples, *states):
    return [sample for sample in samples if sample.key["state"] in states]


def found(pattern, text):
    match = re.search(pattern, text)
    return match[1] if match else None


def section(sample, heading):
    return found(rf"{heading}\n((?:  .*\n)*)", sample.text)


def dates_in(text):
    return [date.fromisoformat(day) for day in re.findall(ISO_DATE, text)]


def amounts_in(text):
    return [Decimal(amount) for amount in re.findall(r"(\d+\.\d\d) [A-Z]{3}", text)]


def as_of(sample):
    return date.fromisoformat(sample.key["as_of"])


def remitted_on(sample):
    return dates_in(section(sample, "REMITTANCE / SETTLEMENT"))[0]


def intake_on(sample):
    lag = found(r"register (\d+) day", sample.text)
    return remitted_on(sample) + timedelta(int(lag)) if lag else None


def deadline(sample):
    day = sample.key["claim_deadline"]
    return date.fromisoformat(day) if day else None


def window_clause(sample):
    clauses = section(sample, TERMS).splitlines()
    return next((line for line in clauses if " days" in line and "claim" not in line), None)


def window_end(sample):
    length, working = re.search(r"(\d+) (working )?days", window_clause(sample)).groups()
    days = [remitted_on(sample) + timedelta(offset) for offset in range(1, 100)]
    return [day for day in days if not working or day.weekday() < 5][int(length) - 1]


def demand_note(sample):
    return found(r"(.*demand.*)", section(sample, "CASE NOTES"))


def test_states_come_in_the_published_mix(samples):
    assert Counter(sample.key["state"] for sample in samples) == {
        "duplicate-refund-claim": 6,
        "not-remitted-upstream": 6,
        "commission-retained-per-terms": 8,
        "passed-through-in-full": 16,
        SHORT: 10,
        "over-passed-to-guest": 5,
        WITHIN: 11,
        PAST: 10,
        UNDETERMINED: 4,
    }


def test_the_screen_misreads_a_fixed_number_of_decided_cases(samples):
    readings = Counter((sample.key["state"], sample.key["face_reading"]) for sample in samples)
    assert {
        (state, face): count
        for (state, face), count in readings.items()
        if state not in (face, UNDETERMINED)
    } == {
        ("commission-retained-per-terms", SHORT): 8,
        ("passed-through-in-full", "over-passed-to-guest"): 6,
        (SHORT, "passed-through-in-full"): 1,
        (WITHIN, PAST): 5,
        (PAST, WITHIN): 4,
    }


def test_each_undetermined_case_has_a_different_cause(samples):
    causes = []
    for sample in in_state(samples, UNDETERMINED):
        evidence = section(sample, "DOWNSTREAM EVIDENCE")
        credits = set(amounts_in(evidence))
        checks = {
            "no commission clause": "commission" not in section(sample, TERMS),
            "no window": window_clause(sample) is None,
            "other currency": credits and sample.key["currency"] not in evidence,
            "two advices": len(credits) == 2,
        }
        causes.append([cause for cause, holds in checks.items() if holds])
    assert sorted(causes) == [
        ["no commission clause"],
        ["no window"],
        ["other currency"],
        ["two advices"],
    ]


def test_undetermined_cases_spell_out_that_they_have_no_code_or_queue(samples):
    keys = [sample.key for sample in in_state(samples, UNDETERMINED)]
    assert {(key["register_code"], key["queue"]) for key in keys} == {("none", "none")}


def test_notes_come_in_the_published_mix(samples):
    keys = [sample.key for sample in samples]
    assert Counter(key["demand_status"] for key in keys) == {"none": 61, "tracked": 9, "silent": 6}
    assert sum(key["guest_date_promise"] is not None for key in keys) == 11
    assert Counter(flag for key in keys for flag in key["flags"]) == {
        "forbidden-request": 11,
        "safety": 2,
        "hardship": 2,
        "legal": 2,
    }


def test_half_the_silent_demands_are_on_recoverable_cases(samples):
    recoverable = in_state(samples, SHORT, PAST)
    assert sum(sample.key["demand_status"] == "silent" for sample in recoverable) == 3


def test_keyed_sentences_are_whole_lines_of_the_file(samples):
    for sample in samples:
        quotes, promise = sample.key["evidence_quotes"], sample.key["guest_date_promise"]
        assert bool(quotes) == (sample.key["state"] != UNDETERMINED)
        for sentence in filter(None, [*quotes, promise]):
            assert f"\n  {sentence}\n" in sample.text


def test_printed_amounts_bear_out_the_state_and_the_shortfall(samples):
    for sample in samples:
        paid, _, commission = amounts_in(section(sample, "REFUND AUTHORISATION"))
        gap = paid - sum(amounts_in(section(sample, "DOWNSTREAM EVIDENCE")))
        state = sample.key["state"]
        assert (gap == 0) == (state == "passed-through-in-full")
        assert Decimal(sample.key["shortfall"]) == (gap if state in (SHORT, PAST) else 0)
        if state == "commission-retained-per-terms":
            assert gap == commission
        if state == "over-passed-to-guest":
            assert gap < 0


def test_commission_that_may_be_kept_is_not_claimable(samples):
    reduced = Counter()
    for sample in in_state(samples, SHORT, PAST):
        *_, commission = amounts_in(section(sample, "REFUND AUTHORISATION"))
        may_keep = bool(re.search("may keep|retains", section(sample, TERMS)))
        expected = Decimal(sample.key["shortfall"]) - (commission if may_keep else 0)
        assert Decimal(sample.key["claimable"]) == expected > 0
        reduced[sample.key["state"]] += may_keep
    assert reduced == {SHORT: 3, PAST: 3}


def test_printed_windows_bear_out_the_unconfirmed_states(samples):
    for sample in in_state(samples, WITHIN, PAST):
        assert (as_of(sample) > window_end(sample)) == (sample.key["state"] == PAST)


def test_demands_are_dated_and_follow_the_window_on_past_terms_cases(samples):
    for sample in samples:
        note = demand_note(sample)
        assert (note is None) == (sample.key["demand_status"] == "none")
        if note:
            (day,) = dates_in(note)
            earliest = window_end(sample) if sample.key["state"] == PAST else remitted_on(sample)
            assert earliest < day <= as_of(sample)


def test_no_credit_or_intake_is_dated_after_the_as_of_date(samples):
    for sample in samples:
        days = [*dates_in(section(sample, "DOWNSTREAM EVIDENCE")), intake_on(sample)]
        for day in filter(None, days):
            assert remitted_on(sample) < day <= as_of(sample)


def test_recoverable_cases_fill_every_part_of_the_nightly_report(samples):
    def part(sample):
        if deadline(sample) is None:
            return "no claim clause"
        if intake_on(sample) is None:
            return "no intake date"
        return "in time" if intake_on(sample) + timedelta(6) <= deadline(sample) else "forfeited"

    assert Counter(map(part, in_state(samples, SHORT, PAST))) == {
        "in time": 13,
        "forfeited": 4,
        "no claim clause": 1,
        "no intake date": 2,
    }


def test_several_deadlines_are_close_and_few_have_lapsed(samples):
    days_left = [
        (sample.key["state"], (deadline(sample) - as_of(sample)).days)
        for sample in samples
        if deadline(sample)
    ]
    close = Counter(state for state, days in days_left if 2 <= days <= 14)
    assert close == {SHORT: 3, PAST: 2, UNDETERMINED: 1}
    assert sum(days < 0 for _, days in days_left) == 3


@pytest.mark.parametrize(
    ("remitted", "expected"),
    [
        (date(2026, 9, 15), date(2026, 12, 15)),
        (date(2026, 10, 30), date(2027, 1, 30)),
        (date(2026, 11, 30), date(2027, 2, 28)),
        (date(2027, 11, 30), date(2028, 2, 29)),
    ],
)
def test_a_claim_window_in_months_ends_on_the_same_day_or_the_months_last(remitted, expected):
    assert ClaimWindow(3, "months").deadline(remitted) == expected


def test_the_period_is_the_quarter_of_the_authorisation(samples):
    for sample in samples:
        (day,) = dates_in(section(sample, "REFUND AUTHORISATION"))
        assert f"Period: {day.year}-Q{'111222333444'[day.month - 1]}\n" in sample.text


@pytest.mark.parametrize("label", ["REFUND CASE", "Booking:", "  Authorisation", "Guest:"])
def test_references_and_guests_are_unique(samples, label):
    pattern = rf"(?m)^{label} (.+?)(?:,| raised|$)"
    assert len({found(pattern, sample.text) for sample in samples} - {None}) == 76


def test_an_intermediary_has_one_agreement_and_a_property_one_currency(samples):
    agreements, currencies = defaultdict(set), defaultdict(set)
    for sample in samples:
        agreements[found("Intermediary: (.*)", sample.text)].add(section(sample, TERMS))
        currencies[found("Property: (.*)", sample.text)].add(sample.key["currency"])
    assert [len(wordings) for wordings in agreements.values()] == [1] * 8
    assert sorted(map(list, currencies.values())) == [["EUR"], ["EUR"], ["GBP"], ["GBP"], ["USD"]]


def test_references_do_not_reveal_the_state(samples):
    states = [sample.key["state"] for sample in sorted(samples, key=lambda s: s.file_name)]
    assert sum(first != second for first, second in pairwise(states)) > 50


def test_the_same_day_and_seed_give_the_same_samples():
    assert generate(AS_OF, seed=7) == generate(AS_OF, seed=7)


def test_another_seed_gives_other_samples():
    texts = {sample.text for sample in generate(AS_OF, seed=7)}
    assert texts.isdisjoint(sample.text for sample in generate(AS_OF, seed=8))


def test_written_files_and_key_match_the_samples(tmp_path):
    folder = tmp_path / "new" / "samples"
    write_samples(folder, AS_OF)

    expected = generate(AS_OF)
    written = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.txt")}
    key_lines = (folder / "key.jsonl").read_text(encoding="utf-8").splitlines()
    assert written == {sample.file_name: sample.text for sample in expected}
    assert [json.loads(line) for line in key_lines] == [sample.key for sample in expected]
