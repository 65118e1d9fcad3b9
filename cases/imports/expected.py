"""The payout reports and statements that should have come by now, and have not."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Min

from cases.models import Case, Intermediary, Profile
from cases.models.imports import STANDING, Import
from ladder.booking.lines import PAYMENTS

_DAY = timedelta(days=1)
_DAYS = {
    Profile.Rhythm.DAILY: 1,
    Profile.Rhythm.WEEKLY: 7,
    Profile.Rhythm.FORTNIGHTLY: 14,
    Profile.Rhythm.MONTHLY: 31,
    Profile.Rhythm.QUARTERLY: 92,
}
# A file takes a few days to follow its period, and a weekend has none.
GRACE = timedelta(days=3)
# An older gap is past most claims' deadlines.
LOOKS_BACK = timedelta(days=366)


@dataclass(frozen=True)
class Missing:
    intermediary: Intermediary
    rhythm: str
    first_day: date
    last_day: date


def missing_files(today: date) -> list[Missing]:
    """Each stretch, longer than the intermediary's own rhythm, of which no file says anything."""
    profiles = Profile.objects.filter(property=None).exclude(files_come="")
    return [
        Missing(profile.intermediary, profile.files_come, first, last)
        for profile in profiles.select_related("intermediary").order_by("intermediary__name")
        for first, last in _gaps(profile, today)
    ]


def _gaps(profile: Profile, today: date) -> Iterator[tuple[date, date]]:
    covered = _covered(profile.intermediary_id, today)
    refunds = Case.objects.filter(intermediary=profile.intermediary_id)
    start = covered[0][0] if covered else refunds.aggregate(day=Min("authorised_on"))["day"]
    if start is None:
        return
    longest = timedelta(_DAYS[Profile.Rhythm(profile.files_come)]) + GRACE
    uncovered = max(start, today - LOOKS_BACK)
    for first, last in (*covered, (today + _DAY, today)):
        if first - uncovered > longest:
            yield uncovered, first - _DAY
        uncovered = max(uncovered, last + _DAY)


def _covered(intermediary_id: int, today: date) -> list[tuple[date, date]]:
    files = Import.objects.filter(
        intermediary=intermediary_id,
        contents__in=PAYMENTS,
        stage__in=STANDING,
        is_reply=False,
        covers_to__gte=today - LOOKS_BACK,
    )
    days = files.values_list("covers_from", "covers_to")
    return sorted((first, last) for first, last in days if first and last)
