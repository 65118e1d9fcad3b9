"""Finding the case for a remittance or a statement line: by reference, never by amount."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Q

from cases.imports.models import Contents, Line, Says
from cases.models import Case
from cases.services.particulars import differ

# A ledger and a bank can date one payment this far apart.
SAME_PAYMENT_WITHIN = timedelta(days=5)

NO_CASE = "No case with this intermediary has that reference."
SEVERAL_CASES = "More than one refund has that reference."
OTHER_CASE = "Its case number and its references do not belong together."
MAY_BE_THE_SAME = "The refund has a remittance already, which may or may not be this one."
MAY_BE_ANOTHER = "The booking's refund has a remittance already. This may be for another refund."


@dataclass(frozen=True, slots=True)
class Placement:
    """With `after`, the line is a further remittance of that case, and `case` is not yet saved."""

    line: Line
    case: Case | None = None
    waits_because: str = ""
    after: Case | None = None


def further_remittance(line: Line, first: Case) -> Placement:
    case = Case(
        property_id=first.property_id,
        intermediary_id=first.intermediary_id,
        authorisation_reference=first.authorisation_reference,
        booking_reference=first.booking_reference,
    )
    return Placement(line, case, after=first)


class Matcher:
    """Places a batch of lines, each in the light of those before it. It writes nothing."""

    def __init__(self, lines: Sequence[Line]) -> None:
        references = {reference for line in lines for reference in line.references}
        cases = Case.objects.filter(
            Q(authorisation_reference__in=references)
            | Q(booking_reference__in=references)
            | Q(reference__in=references)
            | Q(pk__in={line.case_number for line in lines if line.case_number})
        ).in_bulk()
        self._by_number = cases
        self._by_reference: dict[str, list[Case]] = defaultdict(list)
        for _, case in sorted(cases.items()):
            self._index(case)
        # The files that have given each case its remittance. An unsaved case has no key but id().
        self._remitted_by: dict[int, set[int]] = defaultdict(set)
        remittances = Line.objects.current().filter(contents=Contents.REMITTANCES, says=Says.PAID)
        for case_id, file_id in remittances.filter(case__in=cases).values_list("case", "file"):
            self._remitted_by[id(cases[case_id])].add(file_id)

    def place(self, line: Line) -> Placement:
        if case := self._by_number.get(line.case_number):
            if line.settled_by_id or (_may_concern(line, case) and _agrees(line, case)):
                return self._note(Placement(line, case))
            return Placement(line, waits_because=OTHER_CASE)
        cases = self._named_by(line)
        if len({_refund(case) for case in cases}) != 1:
            return Placement(line, waits_because=SEVERAL_CASES if cases else NO_CASE)
        if line.contents == Contents.REMITTANCES:
            return self._note(self._place_remittance(line, cases))
        # The guest's credit answers the first remittance. Any later one is the duplicate.
        first = min(cases, key=lambda case: (case.remitted_on or date.max, case.remittance_key))
        return Placement(line, first)

    def keep(self, line: Line, case_id: int) -> Placement:
        """For a changed line, which stays where its earlier self was placed."""
        return self._note(Placement(line, self._by_number.get(case_id) or Case(pk=case_id)))

    def _named_by(self, line: Line) -> list[Case]:
        named = [
            case
            for reference in line.references
            for case in self._by_reference[reference]
            if _may_concern(line, case)
        ]
        agreeing = [case for case in named if _agrees(line, case)]
        for name in ("authorisation_reference", "booking_reference"):
            wanted = getattr(line, name)
            if found := [case for case in agreeing if wanted and getattr(case, name) == wanted]:
                return found
        # A column called only "Reference" may hold any of a case's references.
        return named if len(line.references) == 1 else []

    def _place_remittance(self, line: Line, cases: Sequence[Case]) -> Placement:
        free = [case for case in cases if line.file_id not in self._remitted_by[id(case)]]
        unclaimed = [case for case in free if not self._remitted_by[id(case)]]
        run = line.payment_reference
        compatible = [case for case in free if not differ(run, case.settlement_reference)]
        fitting = [
            *(case for case in free if run and case.settlement_reference == run),
            *(case for case in compatible + unclaimed if line.day and case.remitted_on == line.day),
            *(case for case in unclaimed if not (line.day and case.remitted_on)),
        ]
        if fitting:
            return Placement(line, fitting[0])
        if line.says != Says.PAID or any(_is_near(line, case) for case in compatible):
            return Placement(line, waits_because=MAY_BE_THE_SAME)
        if cases[0].authorisation_reference not in line.references:
            return Placement(line, waits_because=MAY_BE_ANOTHER)
        return further_remittance(line, cases[0])

    def _note(self, placement: Placement) -> Placement:
        line, case = placement.line, placement.case
        if case and line.contents == Contents.REMITTANCES and line.says == Says.PAID:
            case.remitted_on = line.day or case.remitted_on
            case.settlement_reference = line.payment_reference or case.settlement_reference
            self._remitted_by[id(case)].add(line.file_id)
            if placement.after:
                self._index(case)
        return placement

    def _index(self, case: Case) -> None:
        for reference in {case.reference, case.authorisation_reference, case.booking_reference}:
            self._by_reference[reference].append(case)


def _may_concern(line: Line, case: Case) -> bool:
    theirs = line.intermediary_id in (None, case.intermediary_id)
    return theirs and line.file.speaks_for(case.property_id)


def _agrees(line: Line, case: Case) -> bool:
    return not (
        differ(line.authorisation_reference, case.authorisation_reference)
        or differ(line.booking_reference, case.booking_reference)
    )


def _refund(case: Case) -> tuple[object, ...]:
    return case.property_id, case.intermediary_id, case.authorisation_reference or case.pk


def _is_near(line: Line, case: Case) -> bool:
    if not (line.day and case.remitted_on):
        return True
    return abs(line.day - case.remitted_on) <= SAME_PAYMENT_WITHIN
