"""Making everything that points at one row point at another, whichever models those are."""

from collections.abc import Iterator
from typing import Any

from django.db import IntegrityError, models, transaction
from django.db.models import F, ForeignObjectRel, Q, QuerySet

from cases.errors import Refused
from cases.models.base import AppendOnly


def every_row(model: type[models.Model]) -> QuerySet[Any]:
    """Past any manager that hides rows or refuses updates: a merger changes no row's content."""
    return QuerySet(model)


def fold_into(winner: models.Model, loser: models.Model) -> None:
    """Move what points at the loser, and delete it. Call it in a transaction.

    Where the winner already has a row of which there can be only one, that row stands, and the
    loser's is folded into it in turn.
    """
    for relation in loser._meta.get_fields(include_hidden=True):
        # A many-to-many relation is listed again as the foreign key of its own table.
        if isinstance(relation, ForeignObjectRel) and not relation.many_to_many:
            name = relation.field.name
            rows = every_row(relation.field.model).filter(**{name: loser})
            if not _move(rows, name, winner):
                _move_one_by_one(rows, name, winner)
    every_row(type(loser)).filter(pk=loser.pk).delete()


def _move(rows: QuerySet[Any], name: str, winner: models.Model) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{name: winner})
    except IntegrityError:
        return False
    return True


def _move_one_by_one(rows: QuerySet[Any], name: str, winner: models.Model) -> None:
    for row in rows:
        if _move(rows.filter(pk=row.pk), name, winner):
            continue
        if isinstance(row, AppendOnly) or not (twin := _twin(row, name, winner)):
            raise Refused(
                f"Each has a {row._meta.verbose_name} of which there can be only one: {row}. "
                "Nothing was merged."
            )
        fold_into(twin, row)


def _twin(row: models.Model, name: str, winner: models.Model) -> models.Model | None:
    """The winner's row that is in this one's way."""
    for names, condition in _unique_keys(type(row)):
        rows = every_row(type(row)).filter(condition)
        if name in names and rows.filter(pk=row.pk).exists():
            key = {each: row.serializable_value(each) for each in names} | {name: winner}
            twin: models.Model | None = rows.filter(**key).first()
            if twin:
                return twin
    return None


def _unique_keys(model: type[models.Model]) -> Iterator[tuple[set[str], Q]]:
    yield from (({field.name}, Q()) for field in model._meta.fields if field.unique)
    yield from ((set(names), Q()) for names in model._meta.unique_together)
    for constraint in model._meta.constraints:
        if isinstance(constraint, models.UniqueConstraint):
            named = (name for each in constraint.expressions for name in _fields_in(each))
            yield {*constraint.fields, *named}, constraint.condition or Q()


def _fields_in(expression: Any) -> Iterator[str]:
    if isinstance(expression, F):
        yield from expression.deconstruct()[1]
    else:
        for part in expression.get_source_expressions():
            yield from _fields_in(part)
