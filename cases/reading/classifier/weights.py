"""Learnt weights, and the file that holds them as whole hundredths."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

BIAS = "(bias)"
PER_UNIT = 100


@dataclass(frozen=True, eq=False)
class Weights:
    """`table` has a row per feature and a column per label. `digest` names what taught them."""

    digest: str
    labels: list[str]
    features: list[str]
    table: NDArray[np.int16]

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            digest, labels, *features = stored["names"].tobytes().decode().split("\n")
            return cls(digest, labels.split(), features, stored["table"])

    def save(self, file: Path) -> None:
        names = "\n".join([self.digest, " ".join(self.labels), *self.features]).encode()
        np.savez_compressed(file, names=np.frombuffer(names, np.uint8), table=self.table)
