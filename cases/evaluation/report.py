"""Score a folder's cases in every arm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from cases.evaluation.arms import run_arms
from cases.evaluation.keys import KeyedCase
from cases.evaluation.scores import score_arm
from cases.reading.model.client import Reply
from cases.reading.model.prices import Prices
from cases.reading.model.request import REQUEST_VERSION
from ladder.facts import Json
from ladder.policy import Policy


@dataclass(frozen=True)
class ModelRun:
    """One reply for each case. `calls` counts those that this run had to ask for."""

    model: str
    replies: Sequence[Reply]
    calls: int
    prices: Prices


def evaluate(cases: Sequence[KeyedCase], policy: Policy, run: ModelRun | None = None) -> Json:
    arms = run_arms(cases, policy, [reply.content for reply in run.replies] if run else None)
    return {
        "cases": len(cases),
        "tiers": dict(Counter(case.key.tier for case in cases if case.key.tier)),
        "unknown_key_fields": sorted(
            {name for case in cases for name in case.key.model_extra or ()}
        ),
        "arms": {name: score_arm(attempts) for name, attempts in arms.items()},
        "model": _usage(run) if run else None,
    }


def _usage(run: ModelRun) -> Json:
    """Saved replies count too: the figures say what reading these cases costs."""
    answered = [reply for reply in run.replies if reply.raw or reply.latency_ms]
    prompt = sum(reply.prompt_tokens for reply in answered)
    cached = sum(reply.cached_tokens for reply in answered)
    completion = sum(reply.completion_tokens for reply in answered)
    spend = sum(map(run.prices.cost, answered))
    return {
        "name": run.model,
        "request_version": REQUEST_VERSION,
        "calls": run.calls,
        "replies": len(answered),
        "usable_replies": sum(reply.content is not None for reply in answered),
        "faults": dict(Counter(reply.fault for reply in run.replies if reply.fault)),
        "prompt_tokens": prompt,
        "cached_tokens": cached,
        "completion_tokens": completion,
        "spend": f"{spend:.6f}",
        "spend_per_case": f"{spend / max(len(answered), 1):.6f}",
        "median_latency_ms": median(reply.latency_ms for reply in answered) if answered else None,
    }
