"""Case files as 200 dpi scans: python -m tests.benchmarks.scans FOLDER [--count N].

Each file of a keyed folder is printed, skewed and made noisy, then read as an upload would be.
"""

import sys
import time
from argparse import ArgumentParser
from datetime import UTC, datetime
from pathlib import Path

from cases.evaluation.keys import load_cases
from cases.files.entries import Entry
from cases.files.errors import Unreadable
from cases.reading.case_file import open_file
from ladder.decide import decide
from ladder.policy import default_policy
from tests.support.scans import make_scan

LEAST_RIGHT = 0.8
FONTS = ("Scanned", "Times-Roman", "Helvetica")


def say(line):
    sys.stdout.write(f"{line}\n")


def outcome(entry, as_of):
    """The state, and whether a person is asked. A file that is refused goes to its sender."""
    try:
        file = open_file(entry).case_file
    except Unreadable:
        return "refused", True
    if file is None:
        return "taken for a letter", True
    row = decide(file.facts, default_policy(), as_of).to_row()
    return row["state"], row["requires_human"]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, help="this many, spread evenly; default: all")
    options, today = parser.parse_args(), datetime.now(UTC).date()
    cases = [case for case in load_cases(options.folder, today) if case.key.state]
    count = min(options.count or len(cases), len(cases))
    right = checked = right_as_text = seconds = 0
    for position in range(count):
        case = cases[position * len(cases) // count]
        scan = make_scan(case.text, seed=case.key.file, font=FONTS[position % len(FONTS)])
        started = time.monotonic()
        state, is_checked = outcome(Entry("scan.pdf", scan), case.as_of)
        seconds += time.monotonic() - started
        as_text, _ = outcome(Entry("case.txt", case.text.encode()), case.as_of)
        right += state == case.key.state
        right_as_text += as_text == case.key.state
        checked += is_checked
        if state != case.key.state:
            say(f"{case.key.file}: {state}, not {case.key.state} (as text: {as_text})")
    say(f"Right state: {right} of {count} ({right / count:.0%}); target {LEAST_RIGHT:.0%}")
    say(f"Right as plain text: {right_as_text} of {count}")
    say(f"Went to a person: {checked} of {count}")
    say(f"Seconds a file: {seconds / count:.1f}")
    return right >= LEAST_RIGHT * count and checked == count


if __name__ == "__main__":
    raise SystemExit(not main())
