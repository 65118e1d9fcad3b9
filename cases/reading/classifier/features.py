"""What the classifier sees of a sentence. Training and prediction share every line of this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cases.reading.classifier.vocabulary import Word

_LETTER_RUNS = (4, 5)
_LETTER_RUN_WEIGHT = 0.3
_SENSE_WEIGHT = 1.5
_SENSE_REACH = 3


@dataclass(frozen=True, slots=True)
class Features:
    """Words are kept apart so that a model can remember each one's score."""

    words: tuple[str, ...]
    context: dict[str, float]

    @property
    def scale(self) -> float:
        """Damps long sentences, but gently, so that one telling phrase still counts."""
        return float(max(len(self.words), 1) ** -0.25)

    def vector(self) -> dict[str, float]:
        values = dict(self.context)
        for word in self.words:
            for name, value in word_features(word):
                values[name] = values.get(name, 0.0) + value
        return {name: value * self.scale for name, value in values.items()}


def features_of(read: Sequence[Word], negators: Sequence[str] = ()) -> Features:
    words = [part for word in read for part in word.text.split()]
    context = {f"{first} {second}": 1.0 for first, second in pairwise(["^", *words])}
    senses = list(_senses(read, negators))
    for index, current in enumerate(senses):
        for sense in current:
            context[f"@{sense}"] = _SENSE_WEIGHT
            for earlier in senses[max(index - _SENSE_REACH, 0) : index]:
                context.update({f"@{other}>{sense}": 1.0 for other in earlier})
    return Features(tuple(dict.fromkeys(words)), context)


def _senses(read: Sequence[Word], negators: Sequence[str]) -> Iterator[list[str]]:
    """A linear model cannot learn that "not" reverses a verb, so what it governs is marked."""
    negated = False
    for word in read:
        if word.text in {",", ";", ":"} or word.means("conjunction", "condition"):
            negated = False
        if word.senses:
            yield [f"!{sense}" if negated else sense for sense in sorted(word.senses)]
        negated ^= word.means(*negators)


def word_features(word: str) -> Iterator[tuple[str, float]]:
    yield word, 1.0
    padded = f"<{word}>"
    for length in _LETTER_RUNS:
        for start in range(len(padded) - length + 1):
            yield f"~{padded[start : start + length]}", _LETTER_RUN_WEIGHT
