"""A task is a folder: one text file of sentences per label, and the weights learnt from them."""

import hashlib
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cases.assets import FIXTURES
from cases.reading.classifier.features import Features, features_of
from cases.reading.classifier.vocabulary import Vocabulary, vocabulary, words_of

TASKS = FIXTURES / "classifier" / "tasks"


@dataclass(frozen=True)
class Task:
    """An optional `task.toml` sets the fields. Labels that overlap are scored one by one."""

    folder: Path
    vocabularies: Sequence[str] = ()
    negators: Sequence[str] = ()
    labels_overlap: bool = False

    @classmethod
    def at(cls, folder: Path) -> Self:
        file = folder / "task.toml"
        settings = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        return cls(folder, **settings)

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary(*self.vocabularies)

    @property
    def weights_file(self) -> Path:
        return self.folder / "weights.npz"

    def features(self, text: str) -> Features:
        return features_of(self.vocabulary.read(text), self.negators)

    def examples(self) -> dict[str, list[str]]:
        """Each sentence with its labels. Blank lines and "#" comments are skipped."""
        labels: dict[str, list[str]] = defaultdict(list)
        for file in sorted(self.folder.glob("*.txt")):
            for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
                if line and not line.startswith("#") and file.stem not in labels[line]:
                    labels[line].append(file.stem)
        return dict(sorted(labels.items()))

    def words_of_examples(self, *labels: str) -> frozenset[str]:
        wanted = (text for text, given in self.examples().items() if set(given) & set(labels))
        return frozenset(word for text in wanted for word in words_of(text))

    def digest(self) -> str:
        """Changes with the sentences, their labels, and anything that alters their features."""
        digest = hashlib.sha256(str(self.labels_overlap).encode())
        for sentence, labels in self.examples().items():
            vector = self.features(sentence).vector()
            rounded = sorted((name, round(value, 4)) for name, value in vector.items())
            digest.update(repr((labels, rounded)).encode())
        return digest.hexdigest()


def task_names() -> list[str]:
    return sorted({file.parent.name for file in TASKS.glob("*/*.txt")})
