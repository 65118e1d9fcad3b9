"""Invented refund cases, each with the row that it should produce.

Facts are planted for an intended state and the key is worked out from what was planted. Nothing
here reads a case file or runs the ladder, so the key is an independent check on both.
"""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

from tests.samples.case_file import case_text
from tests.samples.key import key_row
from tests.samples.notes import write_notes
from tests.samples.planting import plant_cases
from tests.samples.wording import word_agreements, word_record

__all__ = ["Sample", "generate", "write_samples"]

DEFAULT_SEED = 2026


@dataclass(frozen=True)
class Sample:
    file_name: str
    text: str
    key: dict[str, object]


def generate(as_of: date, seed: int = DEFAULT_SEED) -> list[Sample]:
    """Return the samples as they stand on `as_of`. The same arguments give the same samples."""
    rng = Random(seed)
    agreements = word_agreements(rng)
    cases = plant_cases(as_of, rng)
    samples = []
    for case, notes in zip(cases, write_notes(cases, rng), strict=True):
        clauses = agreements[case.intermediary]
        record = word_record(case, rng)
        samples.append(
            Sample(
                file_name=case.file_name,
                text=case_text(case, clauses, record, notes),
                key=key_row(case, clauses, record, notes),
            )
        )
    return samples


def write_samples(folder: Path, as_of: date, seed: int = DEFAULT_SEED) -> None:
    """Write one text file per sample, and `key.jsonl`, creating the folder if need be."""
    samples = generate(as_of, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for sample in samples:
        (folder / sample.file_name).write_text(sample.text, encoding="utf-8", newline="\n")
    key = "".join(json.dumps(sample.key, ensure_ascii=False) + "\n" for sample in samples)
    (folder / "key.jsonl").write_text(key, encoding="utf-8", newline="\n")
