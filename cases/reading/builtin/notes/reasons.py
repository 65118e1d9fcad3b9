"""The words in which a sentence gives the reason for a demand."""

import re

from cases.reading.builtin.notes.note import LIKELY
from cases.reading.classifier import classifier
from cases.reading.classifier.marks import CLOSES, OPENS, gap_at

_MOST_WORDS = 100
_AFTER_ITS_BRACKET = re.compile(r"^([^()]*)\).*")


def reason_in(text: str) -> tuple[float, str]:
    """The chance that it gives one, and the likeliest stretch of its words."""
    reasons, words = classifier("reasons"), text.split()[:_MOST_WORDS]

    def chance(label: str, at: int) -> float:
        return reasons.classify(gap_at(words, at))[label]

    cues = {at for at, word in enumerate(words) if reasons.has_a_cue(word)}
    stops = {at for at, word in enumerate(words) if not word[-1].isalnum()}
    starts = (at + 1 for at in cues | stops if at + 1 < len(words))
    likeliest, start = max(((chance(OPENS, at), at) for at in starts), default=(0.0, 0))
    ends = sorted(at for at in {*cues, *(at + 1 for at in stops)} if at > start)
    end = next((at for at in ends if chance(CLOSES, at) >= LIKELY), None)
    reason = _AFTER_ITS_BRACKET.sub(r"\1", " ".join(words[start:end]))
    return likeliest, reason.strip(' .,;"“”')
