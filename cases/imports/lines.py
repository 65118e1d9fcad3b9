"""Putting remittances and statement lines on their cases, now or when the case turns up."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from django.db.models import Q

from cases import bulk
from cases.imports.matching import Matcher, Placement
from cases.imports.models import Contents, Line, Says
from cases.imports.standing import (
    DENIAL,
    align_sources,
    new_source,
    restate,
    save_sources,
)
from cases.models import Case, Event, Source
from cases.services.deciding import pool_sources, standing_sources
from cases.services.desk import lock_cases
from cases.services.particulars import Directory, describe, tell_apart
from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.values import Credit

PLACE = ["case", "source", "denial", "waits_because", "is_set_aside"]
SETTLEMENT = ["case_number", "settled_by", "reason"]

# What a further remittance has in common with the first.
_AUTHORISATION = (
    kinds.PROPERTY_NAME,
    kinds.PROPERTY_CODE,
    kinds.INTERMEDIARY_NAME,
    kinds.INTERMEDIARY_CODE,
    kinds.AGREEMENT_REFERENCE,
    kinds.PERIOD,
    kinds.BOOKING_REFERENCE,
    kinds.GUEST_NAME,
    kinds.AUTHORISATION_REFERENCE,
    kinds.AUTHORISED_ON,
    kinds.BOOKED_ON,
    kinds.BOOKING_MODEL,
    kinds.GUEST_PAID,
    kinds.AUTHORISED,
    kinds.COMMISSION,
)


def facts_in(line: Line) -> Facts:
    if line.amount is None or line.says not in (Says.PAID, Says.REVERSED):
        return Facts()
    if line.contents == Contents.STATEMENT:
        credit = Credit(
            line.amount,
            credited_on=line.day,
            trace=line.payment_reference,
            is_reversal=line.says == Says.REVERSED,
        )
        return Facts((Fact(kinds.CREDIT, credit),))
    stated: dict[kinds.Kind[Any], object] = {
        kinds.MONEY_LEFT: True,
        kinds.REMITTED: line.amount,
        kinds.REMITTED_ON: line.day,
        kinds.SETTLEMENT_REFERENCE: line.payment_reference,
    }
    return Facts(tuple(Fact(kind, value) for kind, value in stated.items() if value))


def in_words(line: Line) -> str:
    if line.contents == Contents.REGISTER:
        known: dict[str, str] = {Says.PAID: ", as remitted", Says.NOT_PAID: ", as not remitted"}
        return f"On the register{known.get(line.says, '')}"
    if line.contents == Contents.REMITTANCES:
        return f"{line.amount} {'remitted' if line.says == Says.PAID else 'not remitted'}"
    return {
        Says.PAID: f"{line.amount} credited to the guest",
        Says.REVERSED: f"A credit of {line.amount} was reversed",
        Says.NOT_PAID: "The guest has not been paid yet",
        Says.NOTHING: "A comment",
    }[Says(line.says)]


def put_in_place(placements: Sequence[Placement], unplaced: Sequence[Line] = ()) -> set[int]:
    """Save the lines with their sources, and return the cases that must be decided again.

    `unplaced` lines are saved with them as they are.
    """
    lines = [placement.line for placement in placements]
    left = {line.case_id for line in lines if line.case_id}
    lock_cases(left | {each.case.pk for each in placements if each.case and each.case.pk})
    opened = _open_cases([placement for placement in placements if placement.after])
    for placement in placements:
        line, case = placement.line, opened.get(id(placement.case), placement.case)
        line.case_id, line.waits_because = case.pk if case else None, placement.waits_because
        line.is_set_aside, line.source, line.denial = False, None, None
        if case and (facts := facts_in(line)).stated:
            line.source = new_source(line, facts)
        elif case and line.contents == Contents.REMITTANCES:
            line.denial = new_source(line, DENIAL)
    save_sources(lines)
    save_lines([*lines, *unplaced])
    bulk.insert(_event(line) for line in lines if line.case_id)
    touched = left | {line.case_id for line in lines if line.case_id}
    remittances = any(line.contents == Contents.REMITTANCES for line in lines)
    (restate if remittances else align_sources)(touched)
    return touched


def save_lines(lines: Sequence[Line]) -> None:
    bulk.update([line for line in lines if line.pk], [*PLACE, *SETTLEMENT, "is_current"])
    bulk.insert(line for line in lines if not line.pk)


def retry_lines(case_ids: Collection[int]) -> set[int]:
    """Match again the lines that name these cases. Returns the cases that gained or lost one."""
    names = Case.with_withdrawn.filter(pk__in=case_ids).values_list(
        "reference", "authorisation_reference", "booking_reference"
    )
    references = {reference for each in names for reference in each} - {""}
    lines = Line.objects.current().exclude(contents=Contents.REGISTER)
    naming = lines.filter(
        Q(booking_reference__in=references)
        | Q(authorisation_reference__in=references)
        | Q(case_number__in=case_ids)
    )
    return match_again(list(naming.select_related("file").defer("file__outline", "file__summary")))


def match_again(lines: Sequence[Line]) -> set[int]:
    """Remittances go first, since they can change which case a credit belongs to.

    A credit that was matched by reference moves if an earlier remittance has turned up.
    """
    touched: set[int] = set()
    for contents in (Contents.REMITTANCES, Contents.STATEMENT):
        due = [line for line in lines if line.contents == contents and _may_move(line)]
        if not due:
            continue
        due.sort(key=lambda line: (line.day or date.min, line.pk))
        moves = [
            placement
            for placement in map(Matcher(due).place, due)
            if (placement.case and (placement.case.pk or -1) != placement.line.case_id)
            or (
                placement.line.is_waiting
                and placement.waits_because != placement.line.waits_because
            )
        ]
        touched |= put_in_place(moves)
    return touched


def _may_move(line: Line) -> bool:
    by_reference = line.contents == Contents.STATEMENT and not line.case_number
    return line.is_waiting or (line.case_id is not None and by_reference)


def _open_cases(placements: Sequence[Placement]) -> dict[int, Case]:
    """A case for each further remittance, by the id() of its stand-in. An old one is reused."""
    if not placements:
        return {}
    firsts = [placement.after for placement in placements if placement.after]
    sources, directory = standing_sources([first.pk for first in firsts]), Directory()
    withdrawn = Case.with_withdrawn.exclude(withdrawn_at=None).filter(
        authorisation_reference__in={first.authorisation_reference for first in firsts}
    )
    spare = {
        (old.property_id, old.authorisation_reference, old.remitted_on): old for old in withdrawn
    }
    opened: dict[int, Case] = {}
    copies: list[Source] = []
    for placement, first in zip(placements, firsts, strict=True):
        known = pool_sources(sources[first.pk]).stated
        shared = tuple(fact for fact in known if fact.kind in _AUTHORISATION)
        case = describe(Case(), Facts(shared + facts_in(placement.line).stated), directory)
        case = spare.pop((case.property_id, case.authorisation_reference, case.remitted_on), case)
        opened[id(placement.case)] = case
        copies += _copies(shared, sources[first.pk], case, f"The register: {first}")
    new = [case for case in opened.values() if case.pk is None]
    tell_apart(new)
    Case.objects.bulk_create(new)
    Source.objects.bulk_create(copies)
    return opened


def _copies(
    facts: Sequence[Fact[Any]], sources: Sequence[Source], case: Case, label: str
) -> Iterator[Source]:
    """Another case's facts as this one's, each still naming the file that it came from."""
    for source in sources:
        own = [replace(each, quote=None, source=None) for each in facts if each.source == source.pk]
        if own:
            yield Source(
                case=case,
                type=Source.Type.OTHER_CASE,
                label=label,
                facts=Facts(tuple(own)).to_json(),
                original_id=source.reading.original_id if source.reading else source.original_id,
            )


def _event(line: Line) -> Event:
    return Event(
        case_id=line.case_id,
        actor_id=line.settled_by_id or line.file.applied_by_id,
        action="line.matched",
        summary=f"{'Matched' if line.settled_by_id else 'Imported'} {line}: {in_words(line)}",
        note=line.reason or line.comment,
        details={"import_id": line.file_id},
    )
