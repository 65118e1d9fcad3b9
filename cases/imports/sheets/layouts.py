"""The exports that are known in advance, each a file in `fixtures/imports/layouts`."""

from fnmatch import fnmatch
from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from cases.assets import FIXTURES, fixture
from cases.files.tables import Table
from cases.imports.sheets.mapping import Mapping
from cases.models.imports import Contents
from cases.values.vocabulary import plain
from ladder.booking.lines import Route


class ReadyLayout(BaseModel):
    """A column is given by its possible headings. With `types`, rows of any other are left out."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    basis: str
    marks: list[str]
    marks_needed: int = 2
    contents: Contents
    route: Route = Route.TRANSFER
    intermediary: str = ""
    refunds_are: Literal["negative", "positive", "both"] = "both"
    date_order: Literal["day_first", "month_first"] | None = None
    surname_first: bool = False
    columns: dict[str, list[str]]
    texts: list[str] = []
    types: dict[Literal["refund", "returned"], list[str]] = {}
    totals: dict[str, list[str]] = {}

    def mapping(self, table: Table) -> Mapping:
        found = {field: find(table, headings) for field, headings in self.columns.items()}
        texts = [
            name
            for pattern in self.texts
            for name in table.columns
            if fnmatch(name.casefold(), pattern.casefold())
        ]
        columns = {field: name for field, name in found.items() if name}
        return Mapping(columns=columns, texts=texts, ready_layout=self.name)

    def marks_in(self, table: Table) -> int:
        return len(set(map(plain, self.marks)) & set(map(plain, table.columns)))


def find(table: Table, headings: list[str]) -> str:
    spelt = {plain(name): name for name in reversed(table.columns)}
    return next((spelt[each] for each in map(plain, headings) if each in spelt), "")


@cache
def ready_layouts() -> dict[str, ReadyLayout]:
    paths = sorted((FIXTURES / "imports" / "layouts").glob("*.toml"))
    layouts = (ReadyLayout(**fixture(f"imports/layouts/{path.name}")) for path in paths)
    return {layout.name: layout for layout in layouts}


def layout_of(table: Table) -> ReadyLayout | None:
    fitting = [
        layout
        for layout in ready_layouts().values()
        if layout.marks_in(table) >= layout.marks_needed
        and not layout.mapping(table).lacks(layout.contents)
    ]
    return max(fitting, key=lambda layout: layout.marks_in(table), default=None)
