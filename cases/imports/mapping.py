"""How to read a file: what its columns mean, what fills the gaps, and which rows count."""

from collections import ChainMap
from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from cases.imports.fields import FIELDS, MAIN_AMOUNT, REFERENCES
from cases.imports.models import Contents, Layout
from cases.models.reading import text_digest
from cases.values import Answers
from ladder.values import BookingModel

# The download of refused rows adds these, and is still the same layout when it comes back.
REFUSAL_COLUMNS = ("Refused row", "Refused because")


class Mapping(BaseModel):
    columns: dict[str, str] = {}
    answers: dict[str, dict[str, str]] = {}

    # Only rows with one of these values in this column are refunds.
    keep_column: str = ""
    keep_values: list[str] = []

    # For a missing column or an empty cell.
    property_name: str = ""
    intermediary_name: str = ""
    currency: str = ""
    booking_model: BookingModel | None = None
    period: str = ""
    intake_lag: int | None = None
    remitted_in_full: bool = False

    covers_from: date | None = None
    covers_to: date | None = None

    def answers_for(self, column: str) -> Answers:
        """One file has one notation, so an answer about another column serves for this one."""
        return ChainMap(self.answers.get(column, {}), *self.answers.values())

    def has(self, *fields: str) -> bool:
        return any(field in self.columns or getattr(self, field, None) for field in fields)

    def lacks(self, contents: Contents) -> list[str]:
        """What must be settled before any row can be read."""
        amount = MAIN_AMOUNT[contents]
        by_difference = self.has("kept") and self.has("guest_paid")
        needs = {
            "the column with the booking or authorisation reference": self.has(*REFERENCES),
            f"the column with the {FIELDS[amount].label.lower()}": self.has(amount)
            or by_difference,
        }
        if contents == Contents.REGISTER:
            needs["the property"] = self.has("property_name", "property_code")
            needs["the intermediary"] = self.has("intermediary_name", "intermediary_code")
        return [what for what, settled in needs.items() if not settled]


def remember(contents: Contents, header: Sequence[str], mapping: Mapping) -> None:
    """Keep what will hold for the next file. Many intermediaries may use one layout."""
    passing = {"period", "covers_from", "covers_to"}
    if contents != Contents.REGISTER:
        passing |= {"intermediary_name", "property_name"}
    Layout.objects.update_or_create(
        contents=contents,
        header_sha256=_signature(header),
        defaults={"mapping": mapping.model_dump(mode="json", exclude=passing)},
    )


def recall(contents: Contents, header: Sequence[str]) -> Mapping | None:
    """The remembered mapping, in this header's own letter case."""
    layout = Layout.objects.filter(contents=contents, header_sha256=_signature(header)).first()
    if layout is None:
        return None
    mapping, spelt = Mapping(**layout.mapping), {name.casefold(): name for name in header}
    mapping.columns = {
        field: spelt[name.casefold()]
        for field, name in mapping.columns.items()
        if name.casefold() in spelt
    }
    mapping.answers = {
        spelt.get(name.casefold(), name): answers for name, answers in mapping.answers.items()
    }
    mapping.keep_column = spelt.get(mapping.keep_column.casefold(), "")
    return mapping


def _signature(header: Sequence[str]) -> str:
    names = sorted(name.casefold() for name in header if name not in REFUSAL_COLUMNS)
    return text_digest("\n".join(names))
