"""Measure a register import on PostgreSQL, from the file's bytes to routed cases.

    python -m tests.benchmarks.imports [ROWS...]

Each size runs in its own process, on a database that is made for it and then dropped, on the
server that TEST_DATABASE_URL names. The exit status is 1 when a target is missed.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
import uuid
from datetime import date, timedelta
from urllib.parse import urlsplit

import django
import psycopg
from rich import box
from rich.console import Console
from rich.table import Table

SIZES = (10_000, 100_000)
MOST_SECONDS = 180
MOST_MEGABYTES = 1000
MOST_GROWTH = 12

TODAY = date(2026, 9, 1)
INTERMEDIARIES = 10
HEADER = (
    "Authorisation,Booking,Guest,Property,Intermediary,Booking model,Currency,Guest paid,"
    "Amount authorised,Commission,Date authorised,Amount remitted,Date remitted,Intake date,Period"
)


def register(rows):
    """One row in a hundred remits the previous one again, and one in twenty is not remitted."""
    lines = [HEADER]
    for position in range(rows):
        is_repeat = position % 100 == 99
        number = position - is_repeat
        amount = f"{80 + number * 7919 % 90_000 / 100:.2f}"
        day = TODAY - timedelta(days=10 + number % 120)
        remitted_on = day + timedelta(days=7 * is_repeat)
        remittance = "," if number % 20 == 0 else f"{amount},{remitted_on}"
        lines.append(
            f"RA-{number:06},BK-{number:07},Guest Dvořák {number},Hotel {number % 7},"
            f"Agency {number % INTERMEDIARIES},property-collect,EUR,{amount},{amount},12.00,"
            f"{day - timedelta(days=2)},{remittance},{remitted_on + timedelta(days=3)},2026-Q3"
        )
    return "\n".join(lines).encode()


def measure(rows):
    """In the child process. CPU time is this process's own, without the database server's."""
    django.setup()
    from django.contrib.auth.models import User
    from django.core.management import call_command

    from cases.imports import services
    from cases.imports.models import Contents
    from cases.intake.entries import Entry
    from cases.models import Assignment, Case, Intermediary
    from cases.models.agreement import Answer, Terms
    from cases.services import agreements
    from ladder.periods import Period, Unit
    from ladder.states import State
    from ladder.values import CommissionTerm

    call_command("migrate", verbosity=0)
    supervisor = User.objects.create_superuser("benchmark")
    answers = (CommissionTerm.REBATED, Period(21, Unit.DAYS), Period(90, Unit.DAYS))
    for number in range(INTERMEDIARIES):
        party = Intermediary.objects.create(name=f"Agency {number}")
        draft = agreements.propose(intermediary=party, reference="DA", entry=None, actor=supervisor)
        terms = Terms(*map(Answer, answers))
        agreements.confirm(version=draft, actor=supervisor, today=TODAY, terms=terms)
    entry = Entry("register.csv", register(rows))

    started, started_cpu = time.perf_counter(), time.process_time()
    file = services.receive(entry=entry, contents=Contents.REGISTER, sender=supervisor)
    services.work_on(file, TODAY)
    preview = time.perf_counter() - started
    services.apply(file=file, actor=supervisor)
    services.work_on(file, TODAY)
    figures = {
        "preview": preview,
        "seconds": time.perf_counter() - started,
        "cpu": time.process_time() - started_cpu,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        / (2**20 if sys.platform == "darwin" else 2**10),
    }
    assert Assignment.objects.open().count() == rows, file.error
    assert Case.objects.filter(state=State.DUPLICATE).count() == rows // 100
    assert Case.objects.filter(state=State.PAST_TERMS).count() > rows // 2
    return figures


def on_a_scratch_database(server, rows):
    name = f"refunddesk_benchmark_{uuid.uuid4().hex}"
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "tests.settings",
        "TEST_DATABASE_URL": urlsplit(server)._replace(path=f"/{name}").geturl(),
    }
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            command = [sys.executable, "-m", __spec__.name, "--child", str(rows)]
            return json.loads(subprocess.check_output(command, env=environment))
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def misses(results):
    for rows, figures in results.items():
        if figures["seconds"] > MOST_SECONDS:
            yield f"{rows:,} rows took more than {MOST_SECONDS} seconds."
        if figures["megabytes"] > MOST_MEGABYTES:
            yield f"{rows:,} rows took more than {MOST_MEGABYTES} MB."
        tenth = results.get(rows / 10)
        if tenth and figures["seconds"] > MOST_GROWTH * tenth["seconds"]:
            yield f"{rows:,} rows took more than {MOST_GROWTH} times as long as a tenth of them."


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES, metavar="ROWS")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        json.dump(measure(options.sizes[0]), sys.stdout)
        return 0
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        parser.error("set TEST_DATABASE_URL to a PostgreSQL server on which it may make a database")
    results = {rows: on_a_scratch_database(server, rows) for rows in options.sizes}
    table = Table("Rows", "Preview (s)", "In all (s)", "CPU (s)", "Peak (MB)", box=box.SIMPLE_HEAD)
    for rows, figures in results.items():
        table.add_row(f"{rows:,}", *(f"{figure:.1f}" for figure in figures.values()))
    missed = list(misses(results))
    Console().print(table, *missed, sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
