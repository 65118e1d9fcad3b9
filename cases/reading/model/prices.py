"""What a call costs."""

from dataclasses import dataclass
from decimal import Decimal

MILLION = 1_000_000


@dataclass(frozen=True)
class Prices:
    """Per million tokens, in the currency of the provider's bill."""

    input: Decimal
    cached_input: Decimal
    output: Decimal

    def cost(self, prompt_tokens: int, cached_tokens: int, completion_tokens: int) -> Decimal:
        """Servers count the cached tokens among the prompt's."""
        cached = min(cached_tokens, prompt_tokens)
        prompt = self.input * (prompt_tokens - cached) + self.cached_input * cached
        return Decimal(prompt + self.output * completion_tokens) / MILLION
