"""Where the data files are: inside this package in the wheel, and beside it in a checkout."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent
FIXTURES = (_PACKAGE if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parent) / "fixtures"


@cache
def fixture(path: str) -> dict[str, Any]:
    """A TOML file among them. Callers share the result, so none may change it."""
    return tomllib.loads((FIXTURES / path).read_text(encoding="utf-8"))
