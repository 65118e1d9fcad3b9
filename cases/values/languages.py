"""The languages in which periods and percentages are read, and how each spells them."""

from typing import Any

from cases.assets import fixture

LANGUAGES: dict[str, dict[str, Any]] = fixture("reading/languages.toml")


def in_any_language(key: str) -> str:
    """A pattern for that entry of every language that has one."""
    return "(?:{})".format("|".join(words[key] for words in LANGUAGES.values() if key in words))
