"""The reason that a record gives for a demand."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cases.reading.builtin.notes.note import is_negated, read
from cases.reading.classifier.vocabulary import Word, senses_of

_LONGEST_LEAD = 60
_LONGEST_REASON = 300
_WORD = re.compile(r"\w+")
_PREAMBLE = re.compile(r"(?:[\s:,–—-]|(?:given|recorded|stated|noted|was|is|being|that|of)\b)*")
_SUBSTANCE = frozenset({"guest", "money", "intermediary", "person", "arrive", "proof"})


def reason_in(line: str) -> str:
    """What follows "because" or "reason:"; or follows "for" or "as", and states a grievance."""
    implied = ""
    for lead, rest in _cues(line):
        if lead[-1].means("reason"):
            is_given = not is_negated(lead[-3:], len(lead[-3:]) - 1) and _says_something(read(rest))
            return rest if is_given else ""
        if not implied and _is_a_grievance(read(rest)):
            implied = rest
    return implied


def _cues(line: str) -> Iterator[tuple[Sequence[Word], str]]:
    """The words up to each cue, and the text after it."""
    words = read(line)
    endings = {word.text.split()[-1] for word in words if word.means("reason", "weak_reason")}
    for token in _WORD.finditer(line):
        if token[0].lower() in endings:
            lead = read(line[max(token.end() - _LONGEST_LEAD, 0) : token.end()])
            if lead[-1].means("reason", "weak_reason"):
                rest = line[token.end() : token.end() + _LONGEST_REASON]
                yield lead, _PREAMBLE.sub("", rest, count=1).rstrip(" .")


def _first_phrase(words: Sequence[Word]) -> list[Word]:
    return list(takewhile(lambda word: word.text not in {",", ";"}, words))


def _is_a_grievance(words: Sequence[Word]) -> bool:
    senses = senses_of(_first_phrase(words))
    is_lacking = "negation" in senses and bool(senses & {"arrive", "proof"})
    return ("grievance" in senses or is_lacking) and "approve" not in senses


def _says_something(words: Sequence[Word]) -> bool:
    """ "None given" and "left blank" do not, though "no credit reached the guest" does."""
    phrase = _first_phrase(words)
    senses = senses_of(phrase)
    if "form" in senses_of(phrase[:1]):
        return not senses & {"blank", "negation"} and bool(senses & {"grievance", *_SUBSTANCE})
    if senses & _SUBSTANCE or ("grievance" in senses and "blank" not in senses):
        return True
    return len(phrase) > 1 and not senses & {"negation", "blank", "approve"}
