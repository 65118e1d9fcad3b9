"""Pairing a file's rows with what earlier files listed."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from typing import Any, TypeVar

New = TypeVar("New", bound=Hashable)
Old = TypeVar("Old", bound=Hashable)


def pair_up(offers: Iterable[tuple[Sequence[Any], New, Old]]) -> dict[New, Old]:
    """One to one, the best fits first. An empty fit is none, and ties go by the order given."""
    pairs: dict[New, Old] = {}
    taken = set()
    fitting = (offer for offer in offers if offer[0])
    for _, new, old in sorted(fitting, key=lambda offer: tuple(offer[0]), reverse=True):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def differ(one: object, other: object) -> bool:
    """What is unknown differs from nothing."""
    return bool(one and other and one != other)


def days_apart(one: date | None, other: date | None) -> int:
    return abs((one - other).days) if one and other else 0
