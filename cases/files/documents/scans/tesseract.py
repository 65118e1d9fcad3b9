"""The Tesseract program."""

import csv
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from cases.files import limits
from cases.files.documents.columns import Word

PROGRAM = "tesseract"
# By their usual codes, and then by Tesseract's.
LANGUAGES = {
    "en": "eng",
    "de": "deu",
    "fr": "fra",
    "es": "spa",
    "pt": "por",
    "it": "ita",
    "nl": "nld",
}

_DPI = ("--dpi", "300")
_LINE, _WORD = "4", "5"


@dataclass(frozen=True)
class Recognised:
    """`confidence` is Tesseract's own, from 0 to 100."""

    words: list[Word]
    confidence: float


def languages() -> list[str]:
    """Those of ours that are installed. With none, nothing can be read."""
    if not shutil.which(PROGRAM):
        return []
    installed = _run("--list-langs").stdout.decode(errors="replace").split()
    return [code for code, data in LANGUAGES.items() if data in installed]


def turn_needed(picture: bytes) -> int:
    """Clockwise, in degrees. Tesseract gives no answer for a page with few letters."""
    report = _run("stdin", "stdout", *_DPI, "--psm", "0", picture=picture).stdout
    found = re.search(rb"^Rotate: (\d+)", report, re.M)
    return int(found[1]) if found else 0


def recognise(picture: bytes, codes: Sequence[str]) -> Recognised:
    options = (
        "-l",
        "+".join(LANGUAGES[code] for code in codes),
        "--psm",
        "3",
        "-c",
        "tessedit_create_tsv=1",
    )
    run = _run("stdin", "stdout", *_DPI, *options, picture=picture)
    run.check_returncode()
    words, confidences, top, bottom = [], [], 0, 0
    lines = run.stdout.decode().split("\n")
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        # A word takes its line's height, which does not depend on the letters that it has.
        if row["level"] == _LINE:
            top, bottom = int(row["top"]), int(row["top"]) + int(row["height"])
        elif row["level"] == _WORD and (text := row["text"].strip()):
            left = int(row["left"])
            words.append(Word(text, left, top, left + int(row["width"]), bottom))
            confidences.append(float(row["conf"]))
    return Recognised(words, fmean(confidences) if words else 0)


def _run(*arguments: str, picture: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [PROGRAM, *arguments],
        input=picture,
        capture_output=True,
        timeout=limits.MAX_SCANNED_PAGE_SECONDS,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        check=False,
    )
