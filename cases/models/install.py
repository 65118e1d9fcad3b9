"""What an install keeps from its first day, on whichever machine it runs later."""

from contextlib import suppress
from functools import cache

from django.conf import settings
from django.db import DatabaseError, models
from django.utils import timezone


class Install(models.Model):
    """It has one row, which a migration writes."""

    time_zone = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.time_zone


def use_time_zone() -> None:
    """Call it before each request, task or command. The setting outranks the stored zone."""
    if not settings.TIME_ZONE_IS_SET:
        with suppress(DatabaseError):  # the work itself will meet the fault, and report it
            timezone.activate(stored_time_zone())


@cache
def stored_time_zone() -> str:
    return Install.objects.get_or_create(defaults={"time_zone": settings.TIME_ZONE})[0].time_zone
