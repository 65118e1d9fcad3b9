"""What a benchmark reports."""

from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table


@dataclass(frozen=True)
class Figure:
    """With no target, it is there only to explain the others."""

    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    is_met: bool = True


def show(title, figures, seconds):
    table = Table("", "Measured", "Baseline", "Target", "", box=box.SIMPLE_HEAD)
    for figure in figures:
        verdict = figure.target and ("met" if figure.is_met else "[red]MISSED")
        table.add_row(figure.what, figure.measured, figure.baseline, figure.target, verdict)
    console = Console(width=130, highlight=False)
    console.print(f"[bold]{title}[/] (took {seconds:.0f} s)", table)
