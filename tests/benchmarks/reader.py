"""The built-in reader: cases read and decided in a second, on one core, after start-up.

Each case is read once, as in use, so nothing is served from a cache of sentences. Time is
processor time.
"""

import time
from datetime import date

from cases.reading.language import language_of
from cases.reading.pipeline import read_text
from cases.values.mentions.dates import dates_in
from ladder.decide import decide
from ladder.policy import default_policy
from tests.benchmarks.figures import Figure
from tests.samples import generate
from tests.support.case_files import AS_OF, practice_cases

LEAST_CASES_A_SECOND = 100


def cases_a_second(cases):
    policy = default_policy()
    started = time.process_time()
    for text, as_of in cases:
        decide(read_text(text), policy, as_of)
    return len(cases) / (time.process_time() - started)


def measure(lab):
    # Start-up: the first cases load the classifiers, and these the other languages' data.
    language_of("Willkommen")
    dates_in("3. März 2026")
    samples = [(sample.text, AS_OF) for sample in generate(AS_OF)]
    cases_a_second(samples[:10])
    prose = [(text, date.fromisoformat(key["as_of"])) for text, key in practice_cases()]
    speed = cases_a_second(prose)
    yield Figure(
        f"{len(prose)} cases in free prose",
        f"{speed:.0f} a second",
        f"{cases_a_second(samples[10:]):.0f} a second in the house format",
        f"{LEAST_CASES_A_SECOND} a second",
        speed >= LEAST_CASES_A_SECOND,
    )
