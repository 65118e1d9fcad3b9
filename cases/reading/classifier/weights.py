"""Learnt weights, and the tab-separated file that holds them as whole hundredths."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

BIAS = "(bias)"
PER_UNIT = 100


@dataclass(frozen=True)
class Weights:
    """Each row has one weight per label. `digest` identifies what they were learnt from."""

    digest: str
    labels: tuple[str, ...]
    rows: dict[str, tuple[int, ...]]

    @classmethod
    def load(cls, file: Path) -> Self:
        header, *lines = (line.split("\t") for line in file.read_text("utf-8").splitlines())
        rows = {line[0]: tuple(map(int, line[1:])) for line in lines}
        return cls(header[0], tuple(header[1:]), rows)

    def save(self, file: Path) -> None:
        table = [(self.digest, self.labels), *sorted(self.rows.items())]
        lines = ("\t".join([name, *map(str, cells)]) + "\n" for name, cells in table)
        file.write_text("".join(lines), encoding="utf-8", newline="\n")
