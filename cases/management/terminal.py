"""Tables and progress bars for the terminal."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from django.core.management.base import OutputWrapper
from rich import box
from rich.console import Console, RenderableType
from rich.progress import track
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

PIPED_WIDTH = 200


def print_table(
    out: OutputWrapper,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    title: str = "",
    right: Collection[str] = (),
) -> None:
    """Cells are wrapped in `Text`, so that brackets in users' text are never taken for markup."""
    table = Table(
        title=Text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD
    )
    for name in header:
        table.add_column(name, justify="right" if name in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    out.write(drawn(table, out))


def drawn(content: RenderableType, out: OutputWrapper) -> str:
    console = Console(width=None if out.isatty() else PIPED_WIDTH, force_terminal=out.isatty())
    with console.capture() as printed:
        console.print(content)
    return printed.get()


def with_progress(work: Iterable[T], label: str) -> Iterable[T]:
    errors = Console(stderr=True)
    return track(work, label, console=errors, transient=True, disable=not errors.is_terminal)


def show_step(step: str) -> None:
    """Only to a person who is watching."""
    if (errors := Console(stderr=True)).is_terminal:
        errors.print(Text(step, "dim"))
