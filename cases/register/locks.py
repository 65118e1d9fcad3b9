"""Taking turns at the register: first its own lock, then cases in the order of their ids."""

from collections.abc import Collection

from django.db import connection

from cases.errors import Stale
from cases.models import Case

_REGISTER_LOCK = 2026
LONGEST_SILENCE = "60s"


def lock_register() -> None:
    """Take turns at adding to the register, until the transaction ends. Take it before any case.

    No row can be locked for a case that is not there yet. SQLite has only one writer anyway.
    PostgreSQL cuts off a holder that falls silent, or one frozen machine would stop all filing.
    """
    _ask_for_lock("pg_advisory_xact_lock")


def try_lock_register() -> bool:
    return _ask_for_lock("pg_try_advisory_xact_lock") is not False


def _ask_for_lock(function: str) -> object:
    if connection.vendor != "postgresql":
        return None
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT set_config('idle_in_transaction_session_timeout', %s, true), {function}(%s)",
            [LONGEST_SILENCE, _REGISTER_LOCK],
        )
        return cursor.fetchone()[1]


def lock_case(case: Case, version: int) -> None:
    """Lock and reload the case, refusing a form drawn from an older version of it."""
    case.refresh_from_db(from_queryset=Case.objects.select_for_update(no_key=True))
    if case.version != version:
        raise Stale
    case.version += 1
    case.save(update_fields=["version"])


def lock_cases(case_ids: Collection[int]) -> None:
    """Always in the same order, so that two batches cannot deadlock."""
    cases = Case.with_withdrawn.select_for_update(no_key=True).filter(pk__in=case_ids)
    list(cases.order_by("pk").values_list("pk"))
