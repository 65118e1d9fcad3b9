"""Reading settings from the environment or `.env`, so that a bad one is named."""

import os
import re
import secrets
from collections.abc import Callable
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import Binding, parse_stream
from tzlocal import get_localzone_name

T = TypeVar("T")

DEFAULT_HOME = Path.home() / ".local" / "share" / "refunddesk"
DEMO_HOME = DEFAULT_HOME.with_name("refunddesk-demo")

_DOTENV = Path(".env")
_REFERENCE = re.compile(r"\$\{\w+\}|^\$[A-Z_]+$")

names_read: set[str] = set()
_in_dotenv: dict[str, Binding] = {}


class BadSetting(ImproperlyConfigured):
    """It never quotes the value, which may hold a password."""

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"{name} {fault}. See docs/configuration.md.")


class Unfit(ValueError):
    """A parser's reason, worded to follow the variable's name."""


def load_dotenv() -> None:
    """Add the file's variables to the environment, where they are unset, and expand nothing."""
    try:
        text = _DOTENV.read_text(encoding="utf-8-sig") if _DOTENV.is_file() else ""
    except (OSError, UnicodeDecodeError):
        raise BadSetting(str(_DOTENV), "must be UTF-8 text that this user may read") from None
    _in_dotenv.clear()
    for line in (each for each in parse_stream(StringIO(text)) if each.key or each.error):
        if line.key is None or line.value is None:
            raise BadSetting(_place(line), "must have the form NAME=value")
        if _in_dotenv.setdefault(line.key, line).value != line.value:
            raise BadSetting(_place(line), "is set twice")
        os.environ.setdefault(line.key, line.value)


def _require_as_typed(line: Binding) -> None:
    """python-dotenv would cut a password at a # or change it at a backslash, without a word."""
    typed = line.original.string.strip().removeprefix("export ")
    if typed not in (f"{line.key}={quote}{line.value}{quote}" for quote in ("", "'", '"')):
        raise BadSetting(_place(line), "must have no space around =, no comment and no \\ escape")


def _place(line: Binding) -> str:
    text, number = line.original
    number += text.removesuffix(text.lstrip()).count("\n")  # it begins with any blank lines
    name = re.match(r"\s*(\w+)\s*=", text)
    return f"{name[1]}, on line {number} of {_DOTENV}," if name else f"Line {number} of {_DOTENV}"


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    """Parse a variable. It is taken as typed, so a `$` in a password stays a `$`."""
    names_read.add(name)
    if name in _in_dotenv:
        _require_as_typed(_in_dotenv[name])
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    # A stored key of 50 characters may begin with the sign.
    if re.search(r"\s#|^#(?!\S{49})", text):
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


def refuse_misspellings() -> None:
    """Other tools may share `.env`, so only a name very like one of ours is refused."""
    for name in _in_dotenv.keys() - names_read:
        if meant := get_close_matches(name.upper(), names_read, n=1, cutoff=0.88):
            raise BadSetting(name, f"is not a setting. It may be meant for {meant[0]}")


def machine_time_zone() -> str:
    try:
        return ZoneInfo(get_localzone_name() or "UTC").key
    except (ValueError, LookupError, OSError):
        return "UTC"


def stored_key(home: Path, name: str) -> str:
    path = home / name.lower()
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=home, delete=False) as draft:
                # No sign that a shell or a .env file reads its own way, since people copy it there.
                draft.write(secrets.token_urlsafe(48))
            Path(draft.name).replace(path)
        return path.read_text().strip()
    except OSError as error:
        fault = f"cannot hold a key ({error.strerror}). Change it, or set {name}"
        raise BadSetting("REFUNDDESK_HOME", fault) from None
