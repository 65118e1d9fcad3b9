"""Reading settings from the environment or `.env`, so that a bad one is named."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key

T = TypeVar("T")

DEFAULT_HOME = Path.home() / ".local" / "share" / "refunddesk"
DEMO_HOME = DEFAULT_HOME.with_name("refunddesk-demo")

env = environ.Env()
if Path(".env").is_file():
    env.read_env(".env")


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    """Parse a variable. The value stays out of the error, as it may hold a password."""
    text = env.ENVIRON.get(name, "").strip()
    if not text:
        return default
    try:
        return parse(text)
    except (ValueError, LookupError, ArithmeticError, ImproperlyConfigured):
        raise ImproperlyConfigured(f"{name} is not valid. See docs/configuration.md.") from None


def whole_number(least: int, most: int = 10**12) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not least <= int(text) <= most:
            raise ValueError(text)
        return int(text)

    return parse


def comma_list(name: str) -> list[str]:
    return [item.strip() for item in setting(name, str, "").split(",") if item.strip()]


def url_with_scheme(*schemes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not text.startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise ValueError(text)
        return text

    return parse


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(get_random_secret_key())
    return path.read_text()
