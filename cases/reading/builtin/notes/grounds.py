"""The reason that a record gives for a demand."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cases.reading.builtin.notes.note import is_negated, read
from cases.reading.classifier.vocabulary import Word, senses_of

_LONGEST_LEAD = 60
_LONGEST_REASON = 300
_WORD = re.compile(r"\w+")
_PHRASE_BREAK = re.compile(r"[,;:] | [-–—] |\(|\b(?:gives|giving|names|states|that) ")
_PREAMBLE = re.compile(r"(?:[\s:,–—-]|(?:given|recorded|stated|noted|was|is|being|that|of)\b)*")
_CAUSAL = frozenset({"since", "as"})
_FINITE = frozenset({"had", "has", "have", "was", "were", "is", "are"})
_SUBSTANCE = frozenset({"guest", "money", "intermediary", "person", "arrive", "proof"})


def reason_among(lines: Sequence[str]) -> str:
    """What follows "because" or "reason:". If no reason is labelled, a grievance serves as one."""
    cues = [cue for line in lines for cue in _cues(line)]
    labelled = [(lead, rest) for lead, rest in cues if _is_a_label(lead)]
    if labelled:
        lead, rest = labelled[0]
        is_denied = is_negated(lead[-5:], len(lead[-5:]) - 1) and lead[-1].text != "because"
        is_a_placeholder = rest.startswith(("[", "<", "{"))
        return rest if _says_something(read(rest)) and not (is_denied or is_a_placeholder) else ""
    for lead, rest in cues:
        if lead[-1].text in _CAUSAL and _is_a_statement(read(rest)):
            return rest
    phrases = [phrase for line in lines for phrase in _PHRASE_BREAK.split(line)[1:]]
    implied = [*(rest for _, rest in cues), *phrases]
    return next((_trimmed(each) for each in implied if _is_a_grievance(read(each))), "")


def _is_a_label(lead: Sequence[Word]) -> bool:
    """In "gives late payment as the reason", the reason has gone before."""
    return lead[-1].means("reason") and not (len(lead) > 2 and lead[-3].text == "as")


def _cues(line: str) -> Iterator[tuple[Sequence[Word], str]]:
    """The words up to each cue, and the text after it."""
    words = read(line)
    endings = {word.text.split()[-1] for word in words if word.means("reason", "weak_reason")}
    for token in _WORD.finditer(line):
        if token[0].lower() in endings:
            lead = read(line[max(token.end() - _LONGEST_LEAD, 0) : token.end()])
            if lead[-1].means("reason", "weak_reason"):
                rest = line[token.end() : token.end() + _LONGEST_REASON]
                yield lead, _trimmed(_PREAMBLE.sub("", rest, count=1))


def _trimmed(reason: str) -> str:
    """A reason that was given in brackets ends with them."""
    if ")" in reason.partition("(")[0]:
        reason = reason.partition(")")[0]
    return reason.strip(" .")


def _first_phrase(words: Sequence[Word]) -> list[Word]:
    return list(takewhile(lambda word: word.text not in {",", ";"}, words))


def _is_a_statement(words: Sequence[Word]) -> bool:
    """ "As the guest is still waiting" gives a reason; "as agreed" and "since May" do not."""
    phrase = _first_phrase(words)
    has_a_verb = any(word.text in _FINITE for word in phrase[1:5])
    has_a_subject = bool(senses_of(phrase[:2]) & _SUBSTANCE) or has_a_verb
    senses = senses_of(phrase)
    is_about_staff = "staff" in senses and not senses & (_SUBSTANCE - {"person"})
    return (
        has_a_subject and len(phrase) > 3 and not (is_about_staff or senses & {"approve", "blank"})
    )


def _is_a_grievance(words: Sequence[Word]) -> bool:
    senses = senses_of(_first_phrase(words))
    is_lacking = "negation" in senses and bool(senses & {"arrive", "proof", "release"})
    return ("grievance" in senses or is_lacking) and "approve" not in senses


def _says_something(words: Sequence[Word]) -> bool:
    """ "None given" and "left blank" do not, though "no credit reached the guest" does."""
    phrase = _first_phrase(words)
    senses = senses_of(phrase)
    if "form" in senses_of(phrase[:1]):
        return not senses & {"blank", "negation"} and bool(senses & {"grievance", *_SUBSTANCE})
    if "blank" in senses and not senses & _SUBSTANCE:
        return False
    if senses & {"grievance", *_SUBSTANCE}:
        return True
    return len(phrase) > 1 and not senses & {"negation", "approve"}
