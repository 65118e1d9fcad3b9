"""Measure the built-in reader: cases read and decided in a second, on one core, after start-up.

    python -m tests.benchmarks.reader

Each case is read once, as in use, so nothing is served from a cache of sentences. Time is
processor time. The exit status is 1 when the target is missed.
"""

import sys
import time
from datetime import date

from cases.evaluation.samples import generate
from cases.reading.pipeline import read_text
from ladder.decide import decide
from ladder.policy import default_policy
from tests.support.case_files import AS_OF, practice_cases

LEAST_CASES_A_SECOND = 100


def cases_a_second(cases):
    policy = default_policy()
    started = time.process_time()
    for text, as_of in cases:
        decide(read_text(text), policy, as_of)
    return len(cases) / (time.process_time() - started)


def main():
    # Start-up: the first cases load the classifiers and the word lists.
    cases_a_second([(sample.text, AS_OF) for sample in generate(AS_OF)[:10]])
    prose = [(text, date.fromisoformat(key["as_of"])) for text, key in practice_cases()]
    speed = cases_a_second(prose)
    sys.stdout.write(f"{speed:.0f} cases a second, over {len(prose)} cases in free prose\n")
    return int(speed < LEAST_CASES_A_SECOND)


if __name__ == "__main__":
    sys.exit(main())
