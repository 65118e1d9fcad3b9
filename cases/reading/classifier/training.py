"""Learning weights from labelled sentences. Only this module needs scikit-learn."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any
from zlib import crc32

import numpy as np
from sklearn.feature_extraction import DictVectorizer  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from cases.reading.classifier.model import Classifier, chances_from
from cases.reading.classifier.task import Task
from cases.reading.classifier.weights import BIAS, PER_UNIT, Weights

_INVERSE_PENALTY = 10.0
_SMALLEST_WEIGHT = 4
_FOLDS = 5
_BOLDNESS = np.linspace(0.5, 2, 31)

Examples = Mapping[str, list[str]]


def train(task: Task) -> Weights:
    """Nothing here is random, so the same sentences give the same weights."""
    examples = task.examples()
    return fit(task, examples, _boldness(task, *next(folds(examples))), task.digest())


def folds(examples: Examples) -> Iterator[tuple[Examples, Examples]]:
    """The sentences to learn from and those held out. A new one moves none of the others."""
    for fold in range(_FOLDS):
        held_out = {
            text: examples[text] for text in examples if crc32(text.encode()) % _FOLDS == fold
        }
        yield {text: examples[text] for text in examples if text not in held_out}, held_out


def fit(task: Task, examples: Examples, boldness: float = 1, digest: str = "") -> Weights:
    labels = sorted({label for given in examples.values() for label in given})
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(_vectors(task, examples))
    if task.labels_overlap:
        answers = ([label in given for given in examples.values()] for label in labels)
        table = np.hstack([_regress(matrix, answer) for answer in answers])
    else:
        table = _regress(matrix, [_only_label(*example) for example in examples.items()])
        if table.shape[1] == 1:
            # Two labels share one column, which scores the second against the first.
            table = np.hstack([np.zeros_like(table), table])
    table = np.rint(table * boldness * PER_UNIT).astype(np.int16)
    kept = np.abs(table).max(axis=1) >= _SMALLEST_WEIGHT
    kept[0] = True
    names = np.array([BIAS, *vectoriser.feature_names_])
    return Weights(digest, labels, names[kept].tolist(), table[kept])


def _boldness(task: Task, taught: Examples, held_out: Examples) -> float:
    """The scale at which its probabilities best match how often it is right on unseen text."""
    if not held_out:
        return 1
    weights = fit(task, taught)
    scores = np.array(list(map(Classifier(task, weights).scores, held_out)))
    right = np.array([[label in given for label in weights.labels] for given in held_out.values()])

    def surprise(boldness: float) -> float:
        overlap = task.labels_overlap
        chances = np.array(
            [chances_from(row, overlap=overlap) for row in (scores * boldness).tolist()]
        )
        of_the_truth = np.where(right, chances, 1 - chances)
        return float(-np.log(of_the_truth.clip(min=1e-9)).sum())

    return float(min(_BOLDNESS, key=surprise))


def _vectors(task: Task, examples: Examples) -> list[dict[str, float]]:
    vectors = [task.features(sentence).vector() for sentence in examples]
    sightings = Counter(name for vector in vectors for name in vector)
    return [
        {name: value for name, value in vector.items() if sightings[name] >= task.fewest_sightings}
        for vector in vectors
    ]


def _regress(matrix: Any, answers: list[Any]) -> Any:
    """A column per label: its bias, then its weight for each feature."""
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=2000)
    model.fit(matrix, answers)
    return np.vstack([model.intercept_, model.coef_.T])


def _only_label(sentence: str, labels: list[str]) -> str:
    if len(labels) > 1:
        raise ValueError(f"labelled both {' and '.join(labels)}: {sentence}")
    return labels[0]
