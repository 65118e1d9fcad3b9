"""Evidence and foreign agreements that nothing was tuned on: python -m tests.benchmarks.unseen.

The exit status is 1 when a target is missed.
"""

import json
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

from cases.reading.agreement import read_agreement
from ladder import kinds
from ladder.periods import Period, Unit
from tests.support.case_files import AUTHORISATION, HEADER, SETTLEMENT, case_file, row_of

CORPUS = Path(__file__).parents[1] / "corpus"
LEAST_PASSED, LEAST_PROPOSED, MOST_WRONG = 0.75, 0.7, 0.03
# The sentences speak of this booking, intermediary and sum.
THEIR_CASE = {
    "BK-52190": "BK-61477",
    "Wendover Breaks": "Ostara Booking Partners",
    "640.00 GBP": "780.00 USD",
    "64.00 GBP": "78.00 USD",
}


def lines_of(file):
    return map(json.loads, file.read_text(encoding="utf-8").splitlines())


def is_cleared(evidence):
    records = [HEADER, AUTHORISATION, SETTLEMENT]
    for ours, theirs in THEIR_CASE.items():
        records = [record.replace(ours, theirs) for record in records]
    row = row_of(case_file(*records, evidence=evidence))
    return row["state"] == "passed-through-in-full" and not row["requires_human"]


def period(keyed):
    if keyed and keyed["unit"] == "weeks":
        return Period(keyed["count"] * 7)
    return keyed and Period(keyed["count"], Unit(keyed["unit"]))


def terms(key):
    """Each term as keyed, and as proposed."""
    proposal = read_agreement((CORPUS / "agreements" / key["file"]).read_text(encoding="utf-8"))
    rate, keyed_rate = proposal[kinds.COMMISSION_RATE].value, key["commission_rate"]
    yield key["commission"], proposal[kinds.COMMISSION_TERM].value
    yield keyed_rate and Decimal(keyed_rate), rate and rate.per_cent
    for window in (kinds.PASS_THROUGH_WINDOW, kinds.CLAIM_WINDOW):
        yield period(key[window.name]), proposal[window].value


def main():
    sentences = Counter(
        (line["paid_in_full"], is_cleared(line["evidence"]))
        for line in lines_of(CORPUS / "evidence.jsonl")
    )
    plain, spoilt = (sentences[paid, True] + sentences[paid, False] for paid in (True, False))
    pairs = [pair for key in lines_of(CORPUS / "agreements" / "key.jsonl") for pair in terms(key)]
    stated = sum(keyed is not None for keyed, _ in pairs)
    right = sum(keyed is not None and keyed == proposed for keyed, proposed in pairs)
    wrong = sum(proposed is not None and keyed != proposed for keyed, proposed in pairs)
    sys.stdout.write(
        f"False all-clears: {sentences[False, True]} of {spoilt}\n"
        f"Plain confirmations that need no person: {sentences[True, True]} of {plain}\n"
        f"Stated terms proposed right: {right} of {stated}; proposed wrong: {wrong}\n"
    )
    return int(
        sentences[False, True] > 0
        or sentences[True, True] < LEAST_PASSED * plain
        or right < LEAST_PROPOSED * stated
        or wrong > MOST_WRONG * stated
    )


if __name__ == "__main__":
    sys.exit(main())
