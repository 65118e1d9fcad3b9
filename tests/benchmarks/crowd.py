"""Twenty people work one queue with no pause: each opens the next task, takes it and finishes it.

All of them start from the same task, so they meet far more often than people do.
"""

import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from cases.models import Outcome
from tests.benchmarks.figures import Figure
from tests.benchmarks.register import CROWD

SECONDS_ALONE = 5
SECONDS_TOGETHER = 20


@dataclass
class Shift:
    taken: list[str] = field(default_factory=list)
    finished: int = 0
    too_late: int = 0
    errors: int = 0


def measure(lab):
    site = lab.large
    with site.serving():
        alone = work(site, CROWD[0], SECONDS_ALONE)
        with ThreadPoolExecutor(len(CROWD)) as pool:
            shifts = list(pool.map(lambda name: work(site, name, SECONDS_TOGETHER), CROWD))
    finished, errors = sum(each.finished for each in shifts), sum(each.errors for each in shifts)
    assert finished, "Nobody finished a task"
    told = Counter(case for each in (alone, *shifts) for case in each.taken)
    recorded = site.query(
        "SELECT count(*) FROM cases_event WHERE action = 'task.taken' GROUP BY case_id"
    )
    twice = max(sum(times > 1 for times in told.values()), sum(times > 1 for (times,) in recorded))
    yield Figure(
        "Tasks finished",
        f"{finished / SECONDS_TOGETHER:.1f} a second",
        f"{alone.finished / SECONDS_ALONE:.1f} a second by one person",
    )
    yield Figure("Told that another was first", f"{sum(each.too_late for each in shifts)} times")
    yield Figure("Errors", str(errors), f"{alone.errors} for one person", "none", not errors)
    yield Figure("Tasks taken twice", f"{twice} of {len(told)}", "", "none", not twice)


def work(site, username, seconds):
    shift, until = Shift(), time.monotonic() + seconds
    with site.browser(username) as browser:
        while time.monotonic() < until:
            page = browser.get("/queues/agency-recovery/next/", follow_redirects=True)
            if not page.is_success:
                shift.errors += 1
            elif not page.url.path.startswith("/cases/"):
                break  # the queue is empty
            elif not (version := re.search(r'name="version" value="(\d+)"', page.text)):
                shift.too_late += 1
            else:
                take_and_finish(browser, page.url.path, int(version[1]), shift)
    return shift


def take_and_finish(browser, case, version, shift):
    status = browser.post(f"{case}take/", data={"version": version}).status_code
    if status == 302:
        shift.taken.append(case)
        form = {"version": version + 1, "outcome": Outcome.CHECKED.value}
        is_finished = browser.post(f"{case}finish/", data=form).status_code == 302
        shift.finished += is_finished
        shift.errors += not is_finished
    elif status == 409:
        shift.too_late += 1
    else:
        shift.errors += 1
