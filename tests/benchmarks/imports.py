"""A register, from the file's bytes through the preview to routed cases."""

from tests.benchmarks.figures import Figure

MOST_SECONDS = 180
MOST_MEGABYTES = 1000
MOST_GROWTH = 12


def measure(lab):
    small, large = lab.small.import_run, lab.large.import_run
    tenth, growth = f"for {lab.small.cases:,}", large.seconds / small.seconds
    yield Figure(
        f"{lab.large.cases:,} rows",
        f"{large.seconds:.1f} s",
        f"{small.seconds:.1f} s {tenth}",
        f"{MOST_SECONDS} s",
        large.seconds <= MOST_SECONDS,
    )
    yield Figure(
        "of which processor time in Python",
        f"{large.processor_seconds:.1f} s",
        f"{small.processor_seconds:.1f} s {tenth}",
    )
    yield Figure(
        "Ten times the rows take",
        f"{growth:.1f} times",
        target=f"{MOST_GROWTH} times",
        is_met=growth <= MOST_GROWTH,
    )
    yield Figure(
        "Peak memory",
        f"{large.megabytes:.0f} MB",
        f"{small.megabytes:.0f} MB {tenth}",
        f"{MOST_MEGABYTES} MB",
        large.megabytes <= MOST_MEGABYTES,
    )
    small, large = lab.small.statements_run, lab.large.statements_run
    yield Figure(
        f"Then {large.result:,} statement lines",
        f"{large.seconds:.1f} s",
        f"{small.seconds:.1f} s for {small.result:,}",
    )
