"""Rows out of and into any model's table, exactly as they are and a few at a time."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

Migration = tuple[str, str]
Table = type[models.Model]

_ROWS_AT_A_TIME = 200


def tables_at(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, Table]:
    """The tables as those migrations left them, which may be older than this release's."""
    apps = loader.project_state(list(migrations)).apps
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def columns_of(table: Table) -> list[str]:
    return [str(field.column) for field in _fields(table)]


def read_rows(table: Table) -> Iterator[bytes]:
    """JSON columns travel as their text, so that a JSON null does not turn into an SQL one."""
    fields = _fields(table)
    values = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields
    ]
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    rows = table._base_manager.order_by("pk").values_list(*values)
    for row in rows.iterator(chunk_size=1 if holds_files else _ROWS_AT_A_TIME):
        yield json.dumps(row, default=_as_text).encode() + b"\n"


def insert_rows(table: Table, lines: Iterable[bytes]) -> None:
    """In plain SQL, because saving a model would give new values to its automatic fields."""
    fields, quote = _fields(table), connection.ops.quote_name
    statement = "INSERT INTO {} ({}) VALUES ({})".format(
        quote(table._meta.db_table),
        ", ".join(map(quote, columns_of(table))),
        ", ".join(["%s"] * len(fields)),
    )
    with connection.cursor() as cursor:
        rows = [
            [
                value
                if isinstance(field, models.JSONField)
                else field.get_db_prep_save(field.to_python(value), cursor.db)
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            for line in lines
        ]
        cursor.executemany(statement, rows)


def _fields(table: Table) -> list["models.Field[Any, Any]"]:
    stored = table._meta.local_concrete_fields
    return sorted((field for field in stored if not field.generated), key=lambda field: field.name)


def _as_text(value: object) -> Any:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()  # Django's encoder would drop the microseconds
    return DjangoJSONEncoder().default(value)
