"""The practice corpus: case files, their key and the facts planted in them."""

import json
from pathlib import Path

PRACTICE = Path(__file__).parents[1] / "corpus" / "practice"


def practice_case(name):
    """The text of a case, such as "RC-2001", and its planted facts."""
    lines = (PRACTICE / "facts.jsonl").read_text(encoding="utf-8").splitlines()
    planted = next(facts for facts in map(json.loads, lines) if facts["case"] == name)
    return (PRACTICE / planted["file"]).read_text(encoding="utf-8"), planted
