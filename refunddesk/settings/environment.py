"""Reading settings from the environment or `.env`, so that a bad one is named."""

import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key

T = TypeVar("T")

DEFAULT_HOME = Path.home() / ".local" / "share" / "refunddesk"
DEMO_HOME = DEFAULT_HOME.with_name("refunddesk-demo")

_ASSIGNMENT = re.compile(r"(?:export )?(?P<name>\w+)(?P<sign>\s*=\s*)(?P<value>.*)", re.ASCII)
_REFERENCE = re.compile(r"\$\{\w+\}|^\$[A-Z_]+$")

names_read: set[str] = set()


class BadSetting(ImproperlyConfigured):
    """It never quotes the value, which may hold a password."""

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"{name} {fault}. See docs/configuration.md.")


class Unfit(ValueError):
    """A parser's reason, worded to follow the variable's name."""


def load_dotenv(path: Path = Path(".env")) -> list[str]:
    """Add the file's variables to the environment, where they are unset. Returns their names.

    django-environ would skip, or take too literally, the lines that are refused here.
    """
    try:
        text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except (OSError, UnicodeDecodeError):
        raise BadSetting(str(path), "must be UTF-8 text that this user may read") from None
    assignments: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        if not (found := _ASSIGNMENT.fullmatch(line)):
            raise BadSetting(f"Line {number} of {path}", "must have the form NAME=value")
        name, value = found["name"], found["value"]
        place = f"{name}, on line {number} of {path},"
        if found["sign"] != "=":
            raise BadSetting(place, "must have no spaces around its =")
        if assignments.setdefault(name, value) != value:
            raise BadSetting(place, "is set twice")
    environ.Env.read_env(StringIO("\n".join(map("=".join, assignments.items()))))
    return list(assignments)


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    """Parse a variable. It is taken as typed, so a `$` in a password stays a `$`."""
    names_read.add(name)
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    if re.search(r"(^|\s)#", text):
        raise BadSetting(name, "is followed by a comment. Put comments on lines of their own")
    if _REFERENCE.search(text):
        raise BadSetting(name, "refers to another variable. Write the value itself")
    if text[0] in "\"'" and (text.count(text[0]) % 2 or text.endswith(text[0])):
        raise BadSetting(name, "has a stray quotation mark")
    try:
        return parse(text)
    except Unfit as reason:
        raise BadSetting(name, str(reason)) from None
    except ValueError:
        raise BadSetting(name, "is not valid") from None


def refuse_misspellings(names: list[str]) -> None:
    """Other tools may share `.env`, so only a name very like one of ours is refused."""
    for name in set(names) - names_read:
        if meant := get_close_matches(name.upper(), names_read, n=1, cutoff=0.88):
            raise BadSetting(name, f"is not a setting. It may be meant for {meant[0]}")


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=home, delete=False) as draft:
                draft.write(get_random_secret_key())
            Path(draft.name).replace(path)
        return path.read_text().strip()
    except OSError as error:
        fault = f"cannot hold the secret key ({error.strerror}). Change it, or set SECRET_KEY"
        raise BadSetting("REFUNDDESK_HOME", fault) from None
