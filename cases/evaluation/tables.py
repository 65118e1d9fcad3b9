"""An evaluation for a person at a terminal: the arms side by side, then the one in use."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from cases.evaluation.marking import Harm, Mark
from ladder.facts import Json
from ladder.states import State

_ARMS = {
    "majority": "Majority\nlabel",
    "screen": "Refund\nscreen",
    "built-in-unchecked": "Built-in,\nunchecked",
    "built-in": "Built-in,\nrechecked",
    "model-unchecked": "Model,\nunchecked",
    "model": "Model,\nrechecked",
}
_NOTHING = Text("·", style="dim")
_MISTAKES_SHOWN = 15


def render(report: Json) -> Iterator[RenderableType]:
    arms = report["arms"]
    name = "model" if report["model"] else "built-in"
    arm = arms[name]
    tiers = ", ".join(f"{count} {tier}" for tier, count in report["tiers"].items())
    count = f"{report['cases']} case{'' if report['cases'] == 1 else 's'}"
    yield Text(f"{count} ({tiers})" if tiers else count, style="bold")
    if unknown := report["unknown_key_fields"]:
        yield Text(f"Not scored, being unknown: {', '.join(unknown)}", style="yellow")
    tables = [_comparison(arms), _money(arms)]
    if report["model"]:
        tables.append(_usage(report["model"]))
    yield from (table for table in tables if table.row_count)
    yield Text(f"\nIn detail: the {name} reader, after the recheck", style="bold underline")
    detail = (_fields(arm), _confusion(arm), _quotes(arm), _confidence(arm), _mistakes(arm))
    yield from (table for table in detail if table.row_count)


def _table(title: str, first: str, *figures: str, caption: str | None = None) -> Table:
    table = Table(
        title=f"\n{title}",
        caption=caption,
        box=box.SIMPLE_HEAD,
        title_style="bold",
        title_justify="left",
        caption_justify="left",
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        min_width=min(len(caption or title), 72),
    )
    table.add_column(first, overflow="fold")
    for heading in figures:
        table.add_column(Text(heading), justify="right", overflow="fold")
    return table


def _share(part: int, whole: int) -> Text:
    return Text.assemble(f"{part} ", (f"{part / whole:4.0%}", "dim")) if whole else _NOTHING


def _alarm(count: int) -> Text:
    return Text(str(count), style="bold red" if count else "green")


def _comparison(arms: Json) -> Table:
    table = _table("The arms compared", "", *map(_ARMS.__getitem__, arms))

    def add(label: str, cell: Callable[[Json], Text]) -> None:
        table.add_row(label, *map(cell, arms.values()))

    def state(marks: Json, mark: Mark) -> Text:
        counts = marks["fields"].get("state", {})
        return _share(counts.get(mark, 0), counts.get("scored", 0))

    def flags(arm: Json, part: str, whole: str) -> Text:
        return _share(arm["urgent_flags"][part], arm["urgent_flags"][whole])

    add("State right", lambda arm: state(arm, Mark.RIGHT))
    for tier in arms["built-in"]["tiers"]:
        cells = (state(arm["tiers"][tier], Mark.RIGHT) for arm in arms.values())
        table.add_row(Text(f"  {tier}"), *cells)
    add("Wrong, flagged", lambda arm: state(arm, Mark.SENT_TO_A_PERSON))
    add("Wrong, unflagged", lambda arm: state(arm, Mark.WRONG_UNFLAGGED))
    table.add_section()
    add("Needs a person", lambda arm: _share(arm["requires_human"], arm["cases"]))
    add("Urgent found", lambda arm: flags(arm, "found", "keyed"))
    add("False alarms", lambda arm: flags(arm, "false_alarms", "cases"))
    add("Cases a second", _speed)
    return table


def _speed(arm: Json) -> Text:
    return Text(f"{arm['cases'] / arm['seconds']:,.0f}") if arm["seconds"] else _NOTHING


def _money(arms: Json) -> Table:
    caption = "Cases, then their amounts. No figure is set against another."
    table = _table("Money against the key", "", *map(_ARMS.__getitem__, arms), caption=caption)
    if not arms["built-in"]["confusion"]:
        return table
    for harm in Harm:
        figures = [arm["money"][harm] for arm in arms.values()]
        label = Text(harm.replace("_", " ").capitalize(), style="bold")
        table.add_row(label, *(str(figure["cases"]) for figure in figures))
        table.add_row("  unflagged", *(_alarm(figure["unflagged"]) for figure in figures))
        for currency in sorted({code for figure in figures for code in figure["currencies"]}):
            sums = (figure["currencies"].get(currency) for figure in figures)
            cells = (f"{Decimal(each['amount']):,}" if each else _NOTHING for each in sums)
            table.add_row(f"  {currency}", *cells, style="dim")
    return table


def _usage(model: Json) -> Table:
    table = _table("The model", "", model["name"])
    latency = model["median_latency_ms"]
    for label, value in {
        "Request version": model["request_version"],
        "Calls made now": model["calls"],
        "Usable replies": f"{model['usable_replies']} of {model['replies']}",
        "Prompt tokens": f"{model['prompt_tokens']:,}",
        "  of them cached": f"{model['cached_tokens']:,}",
        "Reply tokens": f"{model['completion_tokens']:,}",
        "Spend, at the prices set": model["spend"],
        "  per case": model["spend_per_case"],
        "Median wait": "·" if latency is None else f"{latency / 1000:.1f} s",
    }.items():
        table.add_row(label, str(value))
    for fault, count in model["faults"].items():
        table.add_row(Text(fault), str(count), style="yellow")
    return table


def _fields(arm: Json) -> Table:
    groups = [("All", arm), *arm["tiers"].items()]
    caption = "Right / wrong but sent to a person / wrong and unflagged"
    table = _table("Fields", "", *(name for name, _ in groups), caption=caption)
    for field in arm["fields"]:
        table.add_row(field, *(_three_ways(marks["fields"].get(field)) for _, marks in groups))
    table.add_section()
    needing = (_share(marks["requires_human"], marks["cases"]) for _, marks in groups)
    table.add_row("requires_human", *needing)
    return table


def _three_ways(counts: Json | None) -> Text:
    if counts is None:
        return _NOTHING
    styles = ("", "yellow", "bold red")
    cells = (
        Text(f"{counts[mark]:2}", style=style if counts[mark] else "dim")
        for mark, style in zip(Mark, styles, strict=True)
    )
    return Text("/", style="none").join(cells)


def _confusion(arm: Json) -> Table:
    numbers = {state: str(number) for number, state in enumerate(State, 1)}
    caption = "Rows are the key's state, and columns the state given."
    table = _table("States confused", "", *(f"{n:>3}" for n in numbers.values()), caption=caption)
    for keyed in State if arm["confusion"] else ():
        counts = arm["confusion"].get(keyed, {})
        cells = (
            Text(str(counts[given]), style="green" if given is keyed else "bold red")
            if given in counts
            else _NOTHING
            for given in State
        )
        table.add_row(f"{numbers[keyed]} {keyed.label}", *cells)
    return table


def _quotes(arm: Json) -> Table:
    columns = ("Keyed", "Given", "In the file", "Right", "Not keyed", "Coverage", "Precision")
    table = _table("Quotes", "", *columns)
    for label, score in zip(("Evidence", "Promise"), arm["quotes"].values(), strict=True):
        if score["keyed"] or score["not_keyed"]:
            counts = (score[name] for name in ("keyed", "given", "in_file", "right", "not_keyed"))
            means = (score["coverage"], score["precision"])
            shares = (_NOTHING if mean is None else f"{mean:.0%}" for mean in means)
            table.add_row(label, *map(str, counts), *shares)
    return table


def _confidence(arm: Json) -> Table:
    table = _table("Confidence", "", "Cases", "State right")
    total = sum(band["cases"] for band in arm["confidence"].values())
    for name, band in arm["confidence"].items() if total else ():
        table.add_row(name, _share(band["cases"], total), _share(band["right"], band["cases"]))
    return table


def _mistakes(arm: Json) -> Table:
    """Unflagged ones first, since nobody would have caught those."""
    wrong = [mistake for mistake in arm["mistakes"] if mistake["field"] == "state"]
    wrong.sort(key=lambda mistake: mistake["requires_human"])
    hidden = len(wrong) - _MISTAKES_SHOWN
    caption = f"And {hidden} more: --format json lists every field." if hidden > 0 else None
    table = _table("Wrong states", "File", caption=caption)
    for heading in ("Key", "Given", "Sent to a person for"):
        table.add_column(heading, overflow="fold")
    for mistake in wrong[:_MISTAKES_SHOWN]:
        why = mistake["reasons"][0] if mistake["requires_human"] else Text("unflagged", "bold red")
        states = (State(mistake[side]).label for side in ("key", "given"))
        table.add_row(Text(mistake["file"]), *states, why)
    return table
