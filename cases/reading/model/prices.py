"""What a call costs."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

MILLION = 1_000_000


class Usage(Protocol):
    """Tokens read from the cache, and written to it, are counted among the prompt's."""

    @property
    def prompt_tokens(self) -> int: ...
    @property
    def cached_tokens(self) -> int: ...
    @property
    def cache_write_tokens(self) -> int: ...
    @property
    def completion_tokens(self) -> int: ...


@dataclass(frozen=True)
class Prices:
    """Per million tokens, in the currency of the provider's bill."""

    input: Decimal
    cached_input: Decimal
    cache_write: Decimal
    output: Decimal

    def cost(self, usage: Usage) -> Decimal:
        cached = min(usage.cached_tokens, usage.prompt_tokens)
        written = min(usage.cache_write_tokens, usage.prompt_tokens - cached)
        fresh = usage.prompt_tokens - cached - written
        prompt = self.input * fresh + self.cached_input * cached + self.cache_write * written
        return (prompt + self.output * usage.completion_tokens) / MILLION
