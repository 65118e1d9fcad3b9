"""Where the data files are: inside this package in the wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
FIXTURES = (_PACKAGE if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parent) / "fixtures"
