"""The built-in reader: a divided case file to facts, offline."""

from cases.reading.builtin.records import read_records
from ladder.document import Document
from ladder.facts import Facts


def read(document: Document) -> Facts:
    return Facts(tuple(read_records(document)), document.doubts)
