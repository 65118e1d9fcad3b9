"""Writing many rows in one statement.

On PostgreSQL the rows travel as one JSON document. `bulk_create` would prepare and escape each
value in Python, which takes as long as all the rest of a large import. So every value must have a
plain form in JSON: no expressions and no bytes.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Field, ForeignKey, Model
from pydantic_core import to_json


def insert(rows: Iterable[Model]) -> None:
    """Save new rows of one model, and give each its key."""
    if not (rows := list(rows)):
        return
    model = type(rows[0])
    if connection.vendor != "postgresql":
        model._base_manager.bulk_create(rows)
        return
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table, columns = _quote(model._meta.db_table), ", ".join(_columns(fields))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) "
            f"SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, %s) RETURNING id",
            [_document(rows, fields)],
        )
        for row, (pk,) in zip(rows, cursor.fetchall(), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, connection.alias


def update(rows: Sequence[Model], names: Sequence[str]) -> None:
    """Save these fields of stored rows. `bulk_update` would write a CASE for each of them."""
    if not rows:
        return
    model = type(rows[0])
    if connection.vendor != "postgresql":
        model._base_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=names
        )
        return
    fields = [
        field for field in model._meta.concrete_fields if {field.name, field.attname} & {*names}
    ]
    table = _quote(model._meta.db_table)
    changes = ", ".join(f"{column} = given.{column}" for column in _columns(fields))
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {changes} FROM jsonb_populate_recordset(NULL::{table}, %s) given "
            f"WHERE {table}.id = given.id",
            [_document(rows, [model._meta.pk, *fields])],
        )


def analyse(*models: type[Model]) -> None:
    """Show PostgreSQL what the tables now hold, which it might not look at for a minute."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            tables = ", ".join(_quote(model._meta.db_table) for model in models)
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


def _document(rows: Sequence[Model], fields: Sequence["Field[Any, Any]"]) -> str:
    for key in (field for field in fields if isinstance(field, ForeignKey)):
        for row in rows:
            # The related row may have been saved since it was assigned.
            if related := key.get_cached_value(row, None):
                vars(row)[key.attname] = related.pk
    # A column that is left out is read as NULL.
    names = [field.attname for field in fields]
    values = [
        {name: row[name] for name in names if row[name] is not None} for row in map(vars, rows)
    ]
    return to_json(values).decode()


def _columns(fields: Iterable["Field[Any, Any]"]) -> list[str]:
    return [_quote(str(field.column)) for field in fields]


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)
