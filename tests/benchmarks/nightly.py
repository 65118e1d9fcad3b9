"""The next night: ageing, then RD-1 with its mail and attachment."""

from datetime import timedelta

from django.utils import timezone

from cases.models import Case, Determination
from cases.register.deciding import age_cases, decide_soon
from recovery.models import NightlyReport
from recovery.reports.nightly import run_night
from tests.benchmarks.figures import Figure

MOST_SECONDS = 20
MOST_MEGABYTES = 500
DECIDED_AGAIN = 5000


def measure(lab):
    night = timezone.localtime().replace(hour=23) + timedelta(days=1)
    small, large = (site.call(pass_the_night, night) for site in (lab.small, lab.large))
    tenth = f"at {lab.small.cases:,}"
    yield Figure(
        f"{lab.large.cases:,} cases",
        f"{large.seconds:.1f} s",
        f"{small.seconds:.1f} s {tenth}",
        f"{MOST_SECONDS} s",
        large.seconds < MOST_SECONDS,
    )
    yield Figure(
        "Peak memory",
        f"{large.megabytes:.0f} MB",
        f"{small.megabytes:.0f} MB {tenth}",
        f"{MOST_MEGABYTES} MB",
        large.megabytes < MOST_MEGABYTES,
    )
    yield Figure("Cases that changed", f"{large.result:,}", f"{small.result:,} {tenth}")
    repeats = lab.large.call(repeated_determinations, night.date()).result
    yield Figure("New determinations where nothing changed", str(repeats), "", "none", not repeats)


def pass_the_night(night):
    run_night(night)
    assert NightlyReport.objects.filter(as_of=night.date()).exists()
    return Determination.objects.filter(as_of=night.date()).count()


def repeated_determinations(day):
    """The night's that say what the one before said, and any from forcing cases through again."""
    repeats = 0
    for new in Determination.objects.filter(as_of=day):
        old = new.case.determinations.filter(pk__lt=new.pk).latest("pk")
        repeats += (new.facts, new.decision) == (old.facts, old.decision)
    before = Determination.objects.count()
    decide_soon(Case.objects.filter(pk__lte=DECIDED_AGAIN), day)
    age_cases(day)
    return repeats + Determination.objects.count() - before
