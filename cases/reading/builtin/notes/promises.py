"""A day that someone at the property named to the guest."""

import re
from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note, is_negated, read
from cases.reading.builtin.notes.voices import Side, doer
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.values.mentions.dates import date_mentions
from ladder import kinds
from ladder.facts import Fact
from ladder.values import Flag

_PROBABLE, _POSSIBLE = 0.6, 0.1
_REACH_OF_RETRACTION = range(-2, 2)
_BARE_DAY = re.compile(r"\bthe \d{1,2}(?:st|nd|rd|th)\b|\b\d{1,2}/\d{1,2}\b", re.IGNORECASE)
_SUBJECT_PRONOUNS = frozenset({"he", "she", "we", "i", "our"})
_PART_OF_A_DAY = frozenset({"the", "end", "close", "of", "business", "noon", "on", "this", "next"})
_BIDDING = frozenset({"tell", "promise", "assure", "say", "give", "confirm", "let", "advise"})


def find_promises(notes: Sequence[Note], retractions: Sequence[Note]) -> Iterator[Fact[str]]:
    """A sentence that names no speaker has the speaker of the one before."""
    retracted = {
        each.sentence.number + step for each in retractions for step in _REACH_OF_RETRACTION
    }
    speaker = Side.UNKNOWN
    for note in notes:
        named = _speaker(note)
        speaker = named if named is not Side.UNKNOWN or not _carries_on(note) else speaker
        if note.sentence.number in retracted:
            continue
        if _names_a_day(note) and _is_ours_to_the_guest(note, speaker) and _promises(note):
            certainty = round(max(note.verdict["promise"], _PROBABLE), 2)
            yield Fact(kinds.PROMISE, note.sentence.words, note.sentence.quote, certainty)


def _is_ours_to_the_guest(note: Note, speaker: Side) -> bool:
    """Someone known only by name counts as ours if it is the guest whom they tell."""
    tellings = _tellings(note)
    hearers = [_hearer(note.words, verb) for verb in tellings[-2:]]
    hearer = next((side for side in reversed(hearers) if side is not Side.UNKNOWN), Side.UNKNOWN)
    if speaker is Side.PROPERTY:
        return hearer in {Side.GUEST, Side.UNKNOWN}
    return speaker is Side.UNKNOWN and (hearer is Side.GUEST if tellings else note.has("you"))


def _hearer(words: Sequence[Word], verb: int) -> Side:
    """Who is told: the verb's object or, if it is passive, its subject."""
    if "be" in senses_of(words[max(verb - 2, 0) : verb]):
        named = words[max(verb - 5, 0) : verb]
    else:
        following = [
            word for word in words[verb + 1 : verb + 4] if word.text not in {"to", "with", "the"}
        ]
        named = [word for word in following[:1] if word.text not in _SUBJECT_PRONOUNS]
    senses = senses_of(named)
    if senses & {"guest", "person"}:
        return Side.GUEST
    if "intermediary" in senses:
        return Side.INTERMEDIARY
    return Side.PROPERTY if "we" in senses else Side.UNKNOWN


def _tellings(note: Note) -> list[int]:
    return [index for index, word in enumerate(note.words) if word.means("tell")]


def _speaker(note: Note) -> Side:
    """Of a chain such as "she says that reception told her", the last to speak."""
    for verb in reversed(_tellings(note)[-3:]):
        if (side := doer(note.words, verb)) is not Side.UNKNOWN:
            return side
    return Side.UNKNOWN


def _carries_on(note: Note) -> bool:
    opening = note.words[:2]
    refers_back = any(
        word.text in {"he", "she", "it"} or word.means("document") for word in opening
    )
    return refers_back or not _tellings(note)


def _names_a_day(note: Note) -> bool:
    """The day must be the one foretold, not merely the day on which someone spoke."""
    if not note.has("tell", "future"):
        return False
    starts = [mention.start for mention in date_mentions(note.text)]
    starts += [match.start() for match in _BARE_DAY.finditer(note.text)]
    named = [index for index, word in enumerate(note.words) if word.means("named_day")]
    lead_ups = [
        *(read(note.text[:start]) for start in sorted(starts)[-2:]),
        *(note.words[:index] for index in named[-2:]),
    ]
    is_called_a_date = bool(lead_ups) and note.affirms("date") and not note.has("vague")
    is_a_limit = bool(lead_ups) and any(word.text == "latest" for word in note.words)
    return is_called_a_date or is_a_limit or any(map(_looks_ahead, lead_ups))


def _looks_ahead(lead_up: Sequence[Word]) -> bool:
    is_when_said = any(word.text in {"on", "dated", "of"} for word in lead_up[-2:])
    is_pledged = "pledge" in senses_of(lead_up[-8:]) and not is_when_said
    telling = [word for word in lead_up if word.text not in _PART_OF_A_DAY]
    if is_pledged or "deadline" in senses_of([*lead_up[-3:], *telling[-1:]]):
        return True
    recent = senses_of(lead_up[-12:])
    is_for = any(word.text == "for" for word in lead_up[-2:]) and "money" in recent
    return is_for or ("future" in recent and "past" not in senses_of(lead_up[-6:]))


def _promises(note: Note) -> bool:
    chance = note.verdict["promise"]
    if _is_denied_or_asked_for(note) or note.verdict[Flag.FORBIDDEN_REQUEST] > chance:
        return False
    if note.has("errand") and not note.has("arrive"):
        return False
    if not note.has("arrive", "money"):
        return chance >= _PROBABLE
    tells_the_guest = note.has("tell") and note.has("guest", "person", "you")
    return chance >= (_POSSIBLE if tells_the_guest else _PROBABLE)


def _is_denied_or_asked_for(note: Note) -> bool:
    """As in "nobody told her", "tell her" and "wants us to promise"."""
    words = note.words
    for index in _tellings(note)[-2:]:
        before = words[max(index - 6, 0) : index]
        is_an_order = not before or before[-1].text == ":"
        is_asked = bool(senses_of(before) & {"request", "tentative"}) or words[-1].text == "?"
        if is_negated(words, index) or (
            words[index].text in _BIDDING and (is_an_order or is_asked)
        ):
            return True
    return False
