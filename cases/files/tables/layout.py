"""Find the header among a sheet's rows, and make a table of what lies below it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from string import ascii_uppercase

from cases.files.limits import check_shape
from cases.files.tables.headings import header_score, known_headings
from cases.files.tables.opera.journal import is_journal_header, journal_table
from cases.files.tables.table import Row, Table

HEADER_SEARCH_ROWS = 60
_SPLIT_ROW = (
    "The row has more cells than the header, so its values may be under the wrong columns. "
    "Put quotation marks round any value that contains the separator."
)


class Allowance:
    """Counts rows and cells across the sheets of one file."""

    def __init__(self) -> None:
        self.rows = 0
        self.cells = 0

    def filled_rows(self, grid: Iterable[tuple[str, ...]]) -> list[Row]:
        rows = []
        for number, cells in enumerate(grid, start=1):
            if any(cells):
                self.rows += 1
                self.cells += len(cells)
                check_shape(rows=self.rows, columns=len(cells), cells=self.cells)
                rows.append(Row(number, cells))
        return rows


def find_header(rows: Sequence[Row]) -> int | None:
    """The position of the row that reads most like names of columns, if any does."""
    sample = rows[:HEADER_SEARCH_ROWS]
    scores = [header_score(row.cells) for row in sample]
    best = max(scores)
    widest = max(sum(map(bool, row.cells)) for row in sample)
    if best <= 0 or 3 * best <= widest:
        return None
    # A title, or a row of nothing but words, can be as wide as the header. Their words differ.
    tied = [position for position, score in enumerate(scores) if score == best]
    return max(tied, key=lambda position: known_headings(sample[position].cells))


def build_table(sheet: str, rows: Sequence[Row], *, hidden: bool = False, titles: int = 0) -> Table:
    """The first `titles` rows are known not to be the header."""
    position = find_header(rows[titles : titles + HEADER_SEARCH_ROWS])
    if position is None:
        width = max(len(row.cells) for row in rows)
        columns = column_names([""] * width)
        return Table(
            sheet, columns, _fitted(rows[titles:], width), None, _lines(rows[:titles]), hidden
        )
    position += titles
    header = rows[position]
    if is_journal_header(header.cells):
        return replace(journal_table(sheet, rows, position), hidden=hidden)
    heading = _folded(header.cells)
    body = [row for row in rows[position + 1 :] if not _repeats(row.cells, heading)]
    usual_width = Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 0
    # Some exports end every row but the header with a separator.
    width = len(header.cells)
    fitting = [row for row in body if len(row.cells) <= usual_width]
    allowed = width if any(any(row.cells[width:]) for row in fitting) else max(width, usual_width)
    if any(any(row.cells[len(heading) : width]) for row in body):
        names = header.cells
    else:
        names = header.cells[: len(heading)]
    return Table(
        sheet=sheet,
        columns=column_names(names),
        rows=_fitted(body, len(names), allowed),
        header_row=header.number,
        title_lines=_lines(rows[:position]),
        hidden=hidden,
    )


def _lines(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(" ".join(filter(None, row.cells)) for row in rows)


def _folded(cells: Sequence[str]) -> list[str]:
    folded = [cell.casefold() for cell in cells]
    while folded and not folded[-1]:
        folded.pop()
    return folded


def _repeats(cells: Sequence[str], heading: list[str]) -> bool:
    return cells[0].casefold() == heading[0] and _folded(cells) == heading


def _fitted(rows: Sequence[Row], width: int, allowed: int | None = None) -> tuple[Row, ...]:
    def fit(row: Row) -> Row:
        if len(row.cells) == width:
            return row
        split = len(row.cells) > (allowed or width) or any(row.cells[width:])
        cells = row.cells[:width] + ("",) * (width - len(row.cells))
        return Row(row.number, cells, _SPLIT_ROW if split else "")

    check_shape(cells=len(rows) * width)
    return tuple(map(fit, rows))


def column_names(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for position, cell in enumerate(cells):
        name = base = " ".join(cell.split()) or f"Column {_letters(position)}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name.casefold()] = name
    return tuple(names.values())


def _letters(position: int) -> str:
    rounds, letter = divmod(position, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[letter]
