"""Taking a backup while the site runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from cases.errors import Refused
from refunddesk.backups.manifest import MANIFEST, Contents, Manifest, member_for
from refunddesk.backups.sealing import SECOND_FACTORS, seal
from refunddesk.backups.tables import Table, columns_of, read_rows, tables_at


def back_up(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner may read it."""
    if path.exists():
        raise Refused(f"{path} already exists. Give a new name.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED) as archive, _snapshot():
                manifest = _write(archive)
            draft.flush()
            os.fsync(draft.fileno())
            draft.close()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees the same instant, and no writer has to wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                connection.rollback()


def _write(archive: ZipFile) -> Manifest:
    taken_at = timezone.now()
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    if not applied:
        raise Refused("This database is empty. Check DATABASE_URL and REFUNDDESK_HOME.")
    if not applied <= set(loader.graph.nodes):
        raise Refused("This database belongs to a later release. Take the backup with that one.")
    manifest = Manifest(
        format="refunddesk-backup/1",
        taken_at=taken_at,
        migrations=applied,
        tables={
            name: _write_table(archive, name, table)
            for name, table in tables_at(loader, applied).items()
            if name != Session._meta.db_table
        },
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _write_table(archive: ZipFile, name: str, table: Table) -> Contents:
    rows, is_sealed = 0, name == SECOND_FACTORS
    with archive.open(member_for(name), "w", force_zip64=True) as member:
        for line in read_rows(table):
            member.write(seal(line) if is_sealed else line)
            rows += 1
    return Contents(columns=columns_of(table), rows=rows, is_sealed=is_sealed and rows > 0)
