"""The setup file: TOML to entries, and what is stored back to TOML."""

import tomllib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cases.errors import Refused
from cases.files.errors import Unreadable
from cases.files.text import decode
from cases.intermediaries.entries import (
    Entry,
    ExceptionEntry,
    IntermediaryEntry,
    PropertyEntry,
    Setup,
    TermsEntry,
)
from cases.intermediaries.setting_up import PROFILE
from cases.intermediaries.terms import TermsOnFile, terms_on_file
from cases.models import Intermediary, Property
from ladder.facts import Json

_TABLES: dict[str, type[Entry]] = {
    "property": PropertyEntry,
    "intermediary": IntermediaryEntry,
    "terms": TermsEntry,
    "exception": ExceptionEntry,
}
_ADVICE = {
    "missing": "This is needed.",
    "string_too_short": "This cannot be empty.",
    "string_too_long": "This is longer than {max_length} characters.",
    "string_type": "Write it as text, in double quotes.",
    "bool_type": "Write true or false, with no quotes.",
    "list_type": 'Write it as a list, like ["one", "another"].',
    "model_type": "Write it as one table, under a heading in single square brackets.",
    "enum": "“{input}” is not one of {expected}.",
    "value_error": "{error}",
}


def read_setup(content: bytes, name: str) -> Setup:
    """Refuses with every fault and its place. Terms that name no source have the file as theirs."""
    try:
        data = tomllib.loads(decode(content))
        setup = Setup.model_validate(data)
    except Unreadable:
        raise Refused("This cannot be read as text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"This is not valid TOML: {error}.") from None
    except ValidationError as error:
        faults = (f"{_place(each['loc'], data)}: {_advice(each)}" for each in error.errors())
        raise Refused("\n".join(faults)) from None
    return setup.model_copy(
        update={"intermediary": [_with_whole_terms(each, name) for each in setup.intermediary]}
    )


def _with_whole_terms(entry: IntermediaryEntry, file_name: str) -> IntermediaryEntry:
    """A table of terms is all of them: what it leaves out, the agreement does not state."""
    if entry.terms is None:
        return entry
    whole = dict(entry.terms) | {"source": entry.terms.source or f"The setup file {file_name}"}
    return entry.model_copy(update={"terms": TermsEntry.model_validate(whole)})


def _place(location: Sequence[int | str], data: Any) -> str:
    """As in: intermediary 2 (Tern Travel), terms, claim_window."""
    steps: list[str] = []
    for step in location:
        if isinstance(step, str):
            data = data.get(step)
            steps.append(step)
        else:
            data = data[step]
            name = isinstance(data, dict) and data.get("name")
            steps[-1] += f" {step + 1} ({name})" if name else f" {step + 1}"
    return ", ".join(steps)


def _advice(error: ErrorDetails) -> str:
    *tables, key = (step for step in error["loc"] if isinstance(step, str))
    if error["type"] == "extra_forbidden":
        known = list((_TABLES[tables[-1]] if tables else Setup).model_fields)
        if meant := get_close_matches(key.lower(), known, n=1):
            return f"There is no such key. Did you mean {meant[0]}?"
        return f"There is no such key here. The keys are {', '.join(known)}."
    if error["type"] == "list_type" and key in _TABLES:
        return f"Head each one with [[{'.'.join((*tables, key))}]], in double square brackets."
    if advice := _ADVICE.get(error["type"]):
        return advice.format(input=error["input"], **error.get("ctx", {}))
    return f"{error['msg']}."


def write_setup() -> tuple[str, list[Intermediary]]:
    """The file, and the intermediaries whose terms it cannot hold."""
    intermediaries = list(Intermediary.objects.prefetch_related("profiles__property"))
    terms = terms_on_file(intermediaries)
    tables = [
        *(_table("[[property]]", _columns(each, PropertyEntry)) for each in Property.objects.all()),
        *("".join(_tables_of(each, terms[each.pk])) for each in intermediaries),
    ]
    return "\n".join(tables), [each for each in intermediaries if terms[each.pk].complication]


def _tables_of(intermediary: Intermediary, terms: TermsOnFile) -> Iterator[str]:
    profiles = {
        profile.property: {name: getattr(profile, name) for name in PROFILE}
        for profile in intermediary.profiles.all()
    }
    yield _table(
        "[[intermediary]]", _columns(intermediary, IntermediaryEntry) | profiles.get(None, {})
    )
    if terms.entry:
        yield _table("[intermediary.terms]", terms.entry.model_dump(mode="json"))
    for property in sorted(filter(None, profiles), key=str):
        # An earlier release let two properties share a name, but not a code.
        place = {"property": property.code or property.name}
        yield _table("[[intermediary.exception]]", place | profiles[property])


def _columns(party: Property | Intermediary, entry: type[Entry]) -> Json:
    return {name: getattr(party, name, None) for name in entry.model_fields}


def _table(heading: str, values: Json) -> str:
    """Under its own heading, where tomli-w would fold a short table into one line."""
    stated = {key: value for key, value in values.items() if value not in (None, "", [])}
    return f"{heading}\n{tomli_w.dumps(stated)}"
