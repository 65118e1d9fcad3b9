"""Measure the recheck: does it let right replies through, and hold against wrong ones?

    python -m tests.benchmarks.recheck DIR

DIR holds case files, `key.jsonl` and the planted facts in `facts.jsonl`. No model is called.
The exit status is 1 when a target is missed.
"""

import argparse
import sys
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from cases.evaluation.scores import score_arm
from tests.support.trials import Trial, bad_demands
from tests.support.wrong_readers import WRONG_READERS

LEAST_RIGHT = 0.97
MOST_FOR_A_PERSON = 0.35
COLUMNS = (
    "Replies",
    "State\nright",
    "Needs a\nperson",
    "Wrong,\nunflagged",
    "Bad demands,\nunflagged",
    "Same, with\nno recheck",
)


def figures(score):
    state = score["fields"]["state"]
    shares = (f"{n} ({n / score['cases']:.1%})" for n in (state["right"], score["requires_human"]))
    return str(score["cases"]), *shares, str(state["wrong_unflagged"]), str(bad_demands(score))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", metavar="DIR", type=Path)
    trial = Trial(parser.parse_args().folder)
    table = Table("Model", *COLUMNS, box=box.SIMPLE_HEAD)
    table.add_row("none", *figures(score_arm(trial.without_model())))
    right = score_arm(trial.with_right_replies())
    table.add_row("right", *figures(right), end_section=True)
    escaped = bad_demands(right)
    for reader in WRONG_READERS:
        score = score_arm(trial.with_wrong_replies(reader))
        unchecked = score_arm(trial.with_wrong_replies(reader, checked=False))
        table.add_row(
            reader.__name__.replace("_", " "), *figures(score), str(bad_demands(unchecked))
        )
        escaped += bad_demands(score)
    Console(width=110).print(table)
    return int(
        escaped > 0
        or right["fields"]["state"]["right"] < LEAST_RIGHT * right["cases"]
        or right["requires_human"] > MOST_FOR_A_PERSON * right["cases"]
    )


if __name__ == "__main__":
    sys.exit(main())
