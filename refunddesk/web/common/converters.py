"""The parts of addresses that take one of a few values."""

from django.urls import register_converter
from django.urls.converters import StringConverter

from cases.files.spreadsheets import WRITERS
from cases.models import Queue


class SheetConverter(StringConverter):
    regex = "|".join(WRITERS)


class QueueConverter(StringConverter):
    regex = "|".join(Queue.values)

    def to_python(self, value: str) -> Queue:
        return Queue(value)


register_converter(QueueConverter, "queue")
register_converter(SheetConverter, "sheet")
