"""How much may be asked of the model, and when. It is in the database, so it binds every worker."""

from datetime import date

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from cases.models import ModelCall, ModelUsage


def reserve(today: date, tokens: int) -> bool:
    """Count a call before it is made, so that workers together cannot overshoot the budget."""
    usage, _ = ModelUsage.objects.get_or_create(day=today)
    with_room = ModelUsage.objects.filter(
        pk=usage.pk,
        calls__lt=settings.MODEL_DAILY_CALLS,
        tokens__lte=settings.MODEL_DAILY_TOKENS - tokens,
    )
    return bool(with_room.update(calls=F("calls") + 1, tokens=F("tokens") + tokens))


def adjust(today: date, *, tokens: int, calls: int = 0) -> None:
    """Correct a reservation, once it is known what the call took."""
    usage = ModelUsage.objects.filter(day=today)
    usage.update(calls=F("calls") + calls, tokens=F("tokens") + tokens)


def why_it_waits(tokens: int) -> str:
    if tokens > settings.MODEL_DAILY_TOKENS:
        return f"This may take {tokens:,} tokens, so it waits for a larger daily model budget."
    return "Today's model budget is used up, so this waits its turn."


def set_pause(call: ModelCall, *, is_on: bool) -> None:
    """The pause lasts until this call is due again, so trying it sooner ends the pause too."""
    if call.pauses_others != is_on:
        call.pauses_others = is_on
        call.save(update_fields=["pauses_others"])


def longest_pause() -> ModelCall | None:
    waiting = ModelCall.objects.filter(due_at__gt=timezone.now(), is_claimed=False)
    return waiting.filter(pauses_others=True).only("due_at", "error").order_by("due_at").last()
