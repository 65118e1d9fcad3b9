"""A folder of case files and their `key.jsonl`, checked in full before anything is scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cases.files.documents import read_document
from cases.files.errors import Unreadable
from cases.files.text import decode
from ladder.demands import DemandStatus
from ladder.money import decimal_places
from ladder.states import State
from ladder.values import Flag

KEY_FILE = "key.jsonl"
_PROBLEMS_SHOWN = 10


class BadFolder(Exception):
    """The folder cannot be scored. The text lists what to put right."""


def _currency(code: str) -> str:
    decimal_places(code.upper())
    return code.upper()


_Amount = Annotated[Decimal, Field(ge=0, max_digits=15)]
# An undetermined case has no code or queue, which a key may spell either way.
_Routing = Annotated[str, BeforeValidator(lambda name: "none" if name is None else name)]


class Row(BaseModel):
    """The fields that are scored. One that is left out is not scored; null is an answer."""

    case: str | None = None
    state: State = State.UNDETERMINED
    face_reading: State = State.UNDETERMINED
    register_code: _Routing = ""
    queue: _Routing = ""
    action: str = ""
    demand_status: DemandStatus = DemandStatus.NONE
    evidence_quotes: list[str] = []
    guest_date_promise: str | None = None
    flags: frozenset[Flag] = frozenset()
    shortfall: _Amount = Decimal(0)
    currency: Annotated[str, AfterValidator(_currency)] | None = None
    claimable: _Amount | None = None
    claim_deadline: date | None = None

    def gives(self, field: str) -> bool:
        return field in self.model_fields_set


FIELDS = tuple(Row.model_fields)


class Key(Row):
    model_config = ConfigDict(extra="allow")

    file: str = Field(min_length=1)
    tier: str | None = None
    as_of: date | None = None


@dataclass(frozen=True)
class KeyedCase:
    key: Key
    text: str
    as_of: date


def load_cases(folder: Path, today: date) -> list[KeyedCase]:
    """A key without `as_of` is decided on `today`."""
    cases: dict[tuple[str, date], KeyedCase] = {}
    problems = []
    for number, line in _key_lines(folder):
        try:
            key = _key(line)
            case = KeyedCase(key, _text(folder, key.file), key.as_of or today)
            if cases.setdefault((key.file, case.as_of), case) is not case:
                raise BadFolder(f"{key.file} is keyed twice for the same date.")
        except BadFolder as problem:
            problems.append(f"{KEY_FILE}, line {number}: {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        problems[_PROBLEMS_SHOWN:] = [f"And {len(problems) - _PROBLEMS_SHOWN} more."]
    if problems or not cases:
        raise BadFolder("\n".join(problems) or f"{folder / KEY_FILE} has no lines.")
    return list(cases.values())


def _key_lines(folder: Path) -> Iterator[tuple[int, str]]:
    if not folder.is_dir():
        raise BadFolder(f"{folder} is not a folder. Give one that holds cases and a {KEY_FILE}.")
    try:
        text = decode((folder / KEY_FILE).read_bytes())
    except FileNotFoundError:
        raise BadFolder(f"{folder} has no {KEY_FILE}, so there is nothing to score by.") from None
    except (OSError, Unreadable) as error:
        raise BadFolder(f"{folder / KEY_FILE} cannot be read. {error}") from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _key(line: str) -> Key:
    try:
        key = Key.model_validate_json(line)
    except ValidationError as error:
        raise BadFolder(" ".join(map(_explain, error.errors()))) from None
    if not any(map(key.gives, FIELDS)):
        raise BadFolder(f"it keys nothing. Give at least one of {', '.join(FIELDS)}.")
    return key


def _explain(fault: Any) -> str:
    if not fault["loc"]:
        return "it is not a JSON object on one line."
    field = fault["loc"][0]
    if fault["type"] == "missing":
        return f"`{field}` is missing."
    return f"`{field}` cannot be {fault['input']!r}. {fault['msg'].removeprefix('Value error, ')}."


def _text(folder: Path, name: str) -> str:
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise BadFolder(f"{name} lies outside the folder.")
        return read_document(path.name, path.read_bytes()).text
    except FileNotFoundError:
        raise BadFolder(f"{name} is not in the folder.") from None
    except (OSError, ValueError, Unreadable) as error:
        raise BadFolder(f"{name} cannot be read. {error}") from None
