"""Logistic regression in plain Python: from a sentence to a probability for each label."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from cases.reading.classifier.features import word_features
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
        self._word_scores = lru_cache(maxsize=20_000)(lambda word: self._sum(word_features(word)))
        # Several readers ask about each sentence in turn.
        self.classify = lru_cache(maxsize=256)(self._classify)

    def _classify(self, text: str) -> Verdict:
        features = self._task.features(text)
        parts = [self._sum(features.context.items()), *map(self._word_scores, features.words)]
        scale = features.scale
        scores = [
            (bias + scale * sum(column)) / PER_UNIT
            for bias, *column in zip(self._weights.rows[BIAS], *parts, strict=True)
        ]
        chances = map(_logistic, scores) if self._task.labels_overlap else _softmax(scores)
        return Verdict(dict(zip(self._weights.labels, chances, strict=True)))

    def _sum(self, features: Iterable[tuple[str, float]]) -> list[float]:
        totals = [0.0] * len(self._weights.labels)
        for name, value in features:
            for index, weight in enumerate(self._weights.rows.get(name, ())):
                totals[index] += weight * value
        return totals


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
    return [power / sum(powers) for power in powers]
