"""Logistic regression in plain Python: from a sentence to a probability for each label."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from cases.reading.classifier.features import LETTER_RUN_WEIGHT, SENSE_WEIGHT, letter_runs
from cases.reading.classifier.task import TASKS, Task
from cases.reading.classifier.weights import BIAS, PER_UNIT, Weights


@dataclass(frozen=True, slots=True)
class Verdict:
    """`verdict[label]` is any label's probability; `label` is the likeliest."""

    probabilities: dict[str, float]

    def __getitem__(self, label: str) -> float:
        return self.probabilities[label]

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.__getitem__)

    @property
    def probability(self) -> float:
        return self[self.label]


class Classifier:
    def __init__(self, task: Task, weights: Weights) -> None:
        self.vocabulary = task.vocabulary
        self._task = task
        self._weights = weights
        self._word_scores = lru_cache(maxsize=20_000)(self._score_word)
        # Several readers ask about each sentence in turn.
        self.classify = lru_cache(maxsize=256)(self._classify)

    def _classify(self, text: str) -> Verdict:
        features = self._task.features(text)
        parts = [*self._rows(features.pairs), *map(self._word_scores, features.words)]
        scale = features.scale
        scores = [
            (bias + scale * (plain + SENSE_WEIGHT * of_senses)) / PER_UNIT
            for bias, plain, of_senses in zip(
                self._weights.rows[BIAS],
                self._total(parts),
                self._total(self._rows(features.senses)),
                strict=True,
            )
        ]
        chances = map(_logistic, scores) if self._task.labels_overlap else _softmax(scores)
        return Verdict(dict(zip(self._weights.labels, chances, strict=True)))

    def _score_word(self, word: str) -> list[float]:
        runs = [LETTER_RUN_WEIGHT * total for total in self._total(self._rows(letter_runs(word)))]
        return self._total([runs, *self._rows([word])])

    def _rows(self, names: Iterable[str]) -> Iterator[Sequence[float]]:
        return filter(None, map(self._weights.rows.get, names))

    def _total(self, rows: Iterable[Sequence[float]]) -> list[float]:
        """Adding whole columns at once is what makes plain Python quick enough."""
        return list(map(sum, zip([0] * len(self._weights.labels), *rows, strict=True)))


@cache
def classifier(name: str) -> Classifier:
    """The trained classifier of the task in `tasks/<name>/`."""
    task = Task.at(TASKS / name)
    return Classifier(task, Weights.load(task.weights_file))


def _logistic(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def _softmax(scores: list[float]) -> list[float]:
    highest = max(scores)
    powers = [math.exp(score - highest) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]
