"""The lines of the report. Each says once which cases it counts, for sums and lists alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.lookups import GreaterThan

from cases.models import Case
from ladder.exposure import Figure
from ladder.states import State

RECOVERABLE = [state for state in State if state.is_recoverable]
NOT_RECOVERABLE = [state for state in State if not state.is_recoverable]

# What a line may select by, besides the columns of `Case`.
DERIVED = {"owes_the_property": GreaterThan(F("due_to_property"), 0)}


@dataclass(frozen=True)
class Line:
    """`where` gives the allowed values of `Case` columns; `amount` is the column to sum."""

    key: str
    label: str
    meaning: str
    where: Mapping[str, Iterable[object]]
    amount: str = "figure_amount"
    depth: int = 0

    def cases(self, cases: QuerySet[Case], today: date) -> QuerySet[Case]:
        """Each with its `amount`. A projection is the same on any day."""
        allowed = {f"{column}__in": values for column, values in self.where.items()}
        return cases.alias(**DERIVED).filter(**allowed).annotate(amount=F(self.amount))

    @property
    def shows_claimable(self) -> bool:
        """Only recoverable cases have a claimable amount."""
        return self.key in {Figure.IN_TIME, Figure.FORFEITED, Figure.DEADLINE_UNKNOWN}

    def counts(self, columns: Mapping[str, Any]) -> bool:
        return all(columns[column] in allowed for column, allowed in self.where.items())


def _figure(figure: Figure, meaning: str, depth: int = 1) -> Line:
    return Line(figure.value, figure.label, meaning, {"figure": [figure]}, depth=depth)


IN_TIME = _figure(Figure.IN_TIME, "A desk that keeps its service days demands in time.", depth=0)
UNASKED = Line(
    "unasked",
    "No desk will ask for",
    "Every shortfall that is not claimable in time.",
    {"figure": [figure for figure in Figure if figure not in (Figure.IN_TIME, Figure.WATCHED)]},
)
UNASKED_PARTS = [
    _figure(Figure.FORFEITED, "Recoverable, but the demand would come after the claim deadline."),
    _figure(Figure.DEADLINE_UNKNOWN, "Recoverable, with no claim window or intake date on file."),
    _figure(Figure.UNDETERMINED, "The screen shows a shortfall, and the file does not decide."),
    _figure(Figure.NOT_CLAIMED, "The screen shows a shortfall that the agreement does not."),
]
NOT_CLAIMED_BY_STATE = [
    Line(
        f"not-claimed.{state}",
        state.label,
        "",
        {"figure": [Figure.NOT_CLAIMED], "state": [state]},
        depth=2,
    )
    for state in NOT_RECOVERABLE
    if state is not State.UNDETERMINED
]
WRONGFUL = Line(
    "wrongful-demands",
    "Wrongful demands",
    "Demanded on a day when the case was not recoverable.",
    {"wrongfully_demanded": [True]},
    amount="screen_shortfall",
)
SCREEN_WRONGFUL = Line(
    "screen-wrongful-demands",
    "Demands the screen would make wrongly",
    "The screen says short or late, and the agreement does not.",
    {"face_reading": RECOVERABLE, "state": NOT_RECOVERABLE},
    amount="screen_shortfall",
)
SCREEN_MISSED = Line(
    "screen-missed-claims",
    "Claims the screen would miss",
    "The screen shows nothing wrong, and money is owed.",
    {"face_reading": NOT_RECOVERABLE, "state": RECOVERABLE},
    amount="shortfall",
)
DUE_TO_PROPERTY = Line(
    "due-to-property",
    "Due to the property",
    "The hotel's own money: more left it than should have.",
    {"owes_the_property": [True]},
    amount="due_to_property",
)
WATCHED = _figure(
    Figure.WATCHED, "Remitted to an intermediary that states no window and confirms nothing.", 0
)
AT_LEAST_NET = Line(
    "paid-at-least-net",
    "Paid at least the net",
    "Counted as paid in full, though the guest's own price is not on file.",
    {"is_against_net": [True], "state": [State.PASSED_IN_FULL]},
    amount="credited",
)

FIGURES = [IN_TIME, UNASKED, *UNASKED_PARTS, *NOT_CLAIMED_BY_STATE, WRONGFUL]
SCREEN_COSTS = [SCREEN_WRONGFUL, SCREEN_MISSED]
APART = [DUE_TO_PROPERTY, WATCHED, AT_LEAST_NET]
LINES = {line.key: line for line in (*FIGURES, *SCREEN_COSTS, *APART)}
