"""Learning weights from labelled sentences. Only this module needs scikit-learn."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sklearn.feature_extraction import DictVectorizer  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from cases.reading.classifier.task import Task
from cases.reading.classifier.weights import BIAS, PER_UNIT, Weights

_INVERSE_PENALTY = 10.0
_FEWEST_SIGHTINGS = 2
_SMALLEST_WEIGHT = 4

Examples = Mapping[str, list[str]]


def train(task: Task) -> Weights:
    return fit(task, task.examples(), task.digest())


def fit(task: Task, examples: Examples, digest: str = "") -> Weights:
    """The solver has no random element, so the same sentences give the same weights."""
    labels = sorted({label for given in examples.values() for label in given})
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(_vectors(task, examples))
    if task.labels_overlap:
        answers = ([label in given for given in examples.values()] for label in labels)
        columns = [_regress(matrix, answer)[0] for answer in answers]
    else:
        columns = _regress(matrix, [_only_label(*example) for example in examples.items()])
        if len(columns) == 1:
            # Two labels share one column, which scores the second against the first.
            columns.insert(0, [0] * len(columns[0]))
    rows = zip([BIAS, *vectoriser.feature_names_], zip(*columns, strict=True), strict=True)
    kept = {
        name: row for name, row in rows if name == BIAS or max(map(abs, row)) >= _SMALLEST_WEIGHT
    }
    return Weights(digest, tuple(labels), kept)


def _vectors(task: Task, examples: Examples) -> list[dict[str, float]]:
    """A feature seen in one sentence only would be memorised, not learnt."""
    vectors = [task.features(sentence).vector() for sentence in examples]
    sightings = Counter(name for vector in vectors for name in vector)
    return [
        {name: value for name, value in vector.items() if sightings[name] >= _FEWEST_SIGHTINGS}
        for vector in vectors
    ]


def _regress(matrix: Any, answers: list[Any]) -> list[list[int]]:
    """One list per label: its bias, then its weight for each feature."""
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=2000)
    model.fit(matrix, answers)
    return [
        [round(float(weight) * PER_UNIT) for weight in (bias, *weights)]
        for bias, weights in zip(model.intercept_, model.coef_, strict=True)
    ]


def _only_label(sentence: str, labels: list[str]) -> str:
    if len(labels) > 1:
        raise ValueError(f"labelled both {' and '.join(labels)}: {sentence}")
    return labels[0]
