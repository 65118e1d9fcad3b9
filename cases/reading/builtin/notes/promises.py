"""A day that someone at the property named to the guest."""

import re
from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note, is_negated, read
from cases.reading.builtin.notes.voices import is_outsiders
from cases.reading.classifier.vocabulary import senses_of
from ladder import kinds
from ladder.facts import Fact
from ladder.mentions.dates import date_mentions
from ladder.values import Flag

_PROBABLE, _POSSIBLE = 0.6, 0.15
_BARE_DAY = re.compile(r"\bthe \d{1,2}(?:st|nd|rd|th)\b|\b\d{1,2}/\d{1,2}\b", re.IGNORECASE)


def find_promises(notes: Sequence[Note]) -> Iterator[Fact[str]]:
    for previous, note in zip([None, *notes], notes, strict=False):
        if _names_a_day(note) and _is_a_promise(note) and _is_the_propertys(note, previous):
            certainty = round(max(note.verdict["promise"], _PROBABLE), 2)
            yield Fact(kinds.PROMISE, note.sentence.words, note.sentence.quote, certainty)


def _names_a_day(note: Note) -> bool:
    """The day must be the one foretold, not merely the day on which someone spoke."""
    starts = [mention.start for mention in date_mentions(note.text)]
    starts += [match.start() for match in _BARE_DAY.finditer(note.text)]
    lead_ups = [read(note.text[: max(starts)])] if starts else []
    lead_ups += [note.words[:at] for at, word in enumerate(note.words) if word.means("named_day")][
        -1:
    ]
    return any(
        senses_of(words) & {"future", "arrive"}
        or "deadline" in senses_of(words[-3:])
        or any(word.text.startswith(("promis", "commit", "guarantee")) for word in words[-5:])
        for words in lead_ups
    ) or (bool(lead_ups) and note.has("date") and note.affirms("tell") and not note.has("negation"))


def _is_a_promise(note: Note) -> bool:
    chance = note.verdict["promise"]
    if note.verdict[Flag.FORBIDDEN_REQUEST] > chance or _is_denied_or_asked_for(note):
        return False
    has_every_part = note.has("tell") and note.has("arrive", "money") and note.has("future")
    return chance >= (_POSSIBLE if has_every_part else _PROBABLE)


def _is_denied_or_asked_for(note: Note) -> bool:
    """As in "nobody told her", "please tell her" and "wants us to promise"."""
    tellings = [index for index, word in enumerate(note.words) if word.means("tell")]
    return bool(tellings) and all(
        is_negated(note.words, index)
        or (
            note.words[index].text in {"tell", "promise", "assure", "say"}
            and (index == 0 or bool(senses_of(note.words[:index]) & {"request", "tentative"}))
        )
        for index in tellings
    )


def _is_the_propertys(note: Note, previous: Note | None) -> bool:
    if is_outsiders(note, "tell", "future"):
        return False
    if note.has("we", "property", "staff") or previous is None:
        return True
    return not is_outsiders(previous, "tell")
