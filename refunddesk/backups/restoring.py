"""Loading a backup into an unused database, of either kind."""

import zlib
from io import BufferedReader
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from cryptography.fernet import InvalidToken
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from cases.errors import Refused
from cases.history import record
from cases.models import Mail
from refunddesk.backups.manifest import MANIFEST, Contents, Manifest, member_for
from refunddesk.backups.sealing import SECOND_FACTORS, unseal
from refunddesk.backups.tables import Table, columns_of, insert_rows, tables_at

_BYTES_AT_A_TIME = 1024 * 1024

# `migrate` fills these by itself, so their rows are no sign of use.
_SEEDED = ["auth_group", "auth_permission", "django_content_type", "cases_install"]

MAIL_HELD = "Not sent: it was waiting when the backup was taken, and may have gone since."


def restore(path: Path, *, second_factors: bool = True) -> Manifest:
    """Load every row or none, into the backup's own schema, and then bring that up to date."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            if not second_factors:
                manifest.tables.pop(SECOND_FACTORS, None)
            _load(archive, manifest, _prepare_tables(manifest))
    except InvalidToken:
        raise Refused(
            "This backup's second factors need the key that it was taken with. Set BACKUP_KEY to "
            "what backup_key holds in the old data folder. If that is lost, add "
            "--without-second-factors. Nothing was restored."
        ) from None
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, ValidationError):
        raise Refused(
            f"{path} is damaged, or is not a Refund Desk backup. Nothing was restored."
        ) from None
    except IntegrityError as error:
        raise Refused(
            f"The backup's rows do not fit together. Nothing was restored.\n{error}"
        ) from None
    call_command("migrate", verbosity=0)
    if not second_factors:
        record(None, "person.second-factor-cleared", "Restored without anyone's second factor")
    return manifest


def _prepare_tables(manifest: Manifest) -> dict[str, Table]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known, applied = set(loader.graph.nodes), set(loader.applied_migrations)
    if not manifest.migrations <= known:
        raise Refused("This backup was taken by a later release. Upgrade Refund Desk first.")
    tables = tables_at(loader, manifest.migrations)
    for name, contents in manifest.tables.items():
        if name not in tables or columns_of(tables[name]) != contents.columns:
            raise Refused(f"This release does not know the backup's layout of {name}.")
    if applied:
        _require_unused(tables_at(loader, applied & known))
    if not applied <= manifest.migrations:
        raise Refused("This database is newer than the backup. Restore into a new, empty one.")
    executor.migrate([node for node in loader.graph.nodes if _is_last(executor, node, manifest)])
    call_command("createcachetable", verbosity=0)
    return tables


def _is_last(executor: MigrationExecutor, node: tuple[str, str], manifest: Manifest) -> bool:
    """Naming an earlier migration of an app would ask for its later ones to be undone."""
    later = {child.key for child in executor.loader.graph.node_map[node].children}
    return node in manifest.migrations and not later & manifest.migrations


def _require_unused(tables: dict[str, Table]) -> None:
    for name, table in tables.items():
        if name not in _SEEDED and table._base_manager.exists():
            raise Refused(
                f"This database is in use ({name} has rows), so nothing was restored. "
                "Point DATABASE_URL or REFUNDDESK_HOME at a new, empty one."
            )


@transaction.atomic
def _load(archive: ZipFile, manifest: Manifest, tables: dict[str, Table]) -> None:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    with connection.cursor() as cursor:
        for name in tables.keys() & _SEEDED:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for name, contents in manifest.tables.items():
            _load_table(archive, name, tables[name], contents)
            if tables[name]._base_manager.count() != contents.rows:
                raise Refused(f"{name} does not match the backup's count. Nothing was restored.")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    if mail := tables.get(Mail._meta.db_table):
        waiting = mail._base_manager.exclude(due_at=None)
        waiting.update(due_at=None, is_claimed=False, gave_up=True, error=MAIL_HELD)


def _load_table(archive: ZipFile, name: str, table: Table, contents: Contents) -> None:
    with BufferedReader(archive.open(member_for(name))) as member:  # type: ignore[type-var]
        while lines := member.readlines(_BYTES_AT_A_TIME):
            try:
                insert_rows(table, map(unseal, lines) if contents.is_sealed else lines)
            except DataError as error:  # SQLite lets through what PostgreSQL does not
                raise Refused(
                    f"This database cannot hold a row of {name}. Nothing was restored.\n{error}"
                ) from None
