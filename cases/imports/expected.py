"""The payout reports and statements that should have come by now, and have not."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Min

from cases.imports.models import STANDING, Contents, Import
from cases.models import Case, Intermediary, Profile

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


def _gaps(profile: Profile, today: date) -> list[tuple[date, date]]:
    files = Import.objects.filter(
        intermediary=profile.intermediary_id,
        contents__in=[Contents.REMITTANCES, Contents.STATEMENT],
        stage__in=STANDING,
        is_reply=False,
        covers_to__gte=today - LOOKS_BACK,
    )
    covered = list(files.order_by("covers_from").values_list("covers_from", "covers_to"))
    if covered:
        reached = covered[0][0]
    else:
        refunds = Case.objects.filter(intermediary=profile.intermediary_id)
        reached = refunds.aggregate(first=Min("authorised_on"))["first"]
    if reached is None:
        return []
    reached = max(reached, today - LOOKS_BACK)
    longest, day, gaps = (
        timedelta(_DAYS[Profile.Rhythm(profile.files_come)]) + GRACE,
        timedelta(1),
        [],
    )
    for first, last in (*covered, (today + day, today)):
        assert first
        assert last
        if first - reached > longest + day:
            gaps.append((reached + day, first - day))
        reached = max(reached, last)
    return gaps
