"""Importing a register: one refund to a row, and one case to a refund."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from cases import bulk
from cases.imports.models import Contents, Import, Line, Refusal, Says
from cases.imports.records import Record, fingerprint
from cases.imports.standing import DENIAL, new_source, restate, save_sources
from cases.imports.tally import Effect, Tally
from cases.models import Case, Event, Source
from cases.services.arrivals import settle_in
from cases.services.desk import lock_cases
from cases.services.particulars import (
    Directory,
    Likeness,
    describe,
    differ,
    likeness,
    same_authorisation,
    sharing_a_reference,
    tell_apart,
)
from ladder import kinds
from ladder.facts import Fact, Facts

# A record's attribute has the name of its kind.
_STATED = [kind for name, kind in kinds.KINDS.items() if name in Record.__dataclass_fields__]
_REMITTANCE = (kinds.MONEY_LEFT, kinds.REMITTED, kinds.REMITTED_ON, kinds.SETTLEMENT_REFERENCE)
_SAYS = {True: Says.PAID, False: Says.NOT_PAID, None: Says.NOTHING}


@dataclass
class _Row:
    record: Record
    facts: Facts
    described: Case
    known: Case | None = None
    previous: Line | None = None

    @cached_property
    def digest(self) -> str:
        stated = (f"{fact.kind.name}={fact.value}" for fact in self.facts.stated)
        return fingerprint(self.record.money_left, *stated)

    @property
    def case(self) -> Case:
        return self.known or self.described

    @property
    def effect(self) -> Effect:
        if self.known is None or self.known.withdrawn_at:
            return Effect.NEW
        same = self.previous and self.previous.digest == self.digest
        return Effect.UNCHANGED if same else Effect.CHANGED


class RegisterImport:
    """Takes a file's records a batch at a time. With `writes` off, it only counts."""

    def __init__(self, file: Import, tally: Tally, directory: Directory) -> None:
        self.file, self.tally, self.directory = file, tally, directory
        # A case answers to one row of a file: a second row like it is a second refund.
        self.claimed = set(file.lines.values_list("case", flat=True))

    def take(self, records: Sequence[Record], today: date, *, writes: bool) -> list[Refusal]:
        rows = [self._row(record) for record in records]
        self._find_cases(rows)
        refusals = [refusal for row in rows if (refusal := _clash(row))]
        refused = {refusal.row for refusal in refusals}
        rows = [row for row in rows if row.record.row not in refused]
        effects = [row.effect for row in rows]
        if writes:
            self._write(rows, today)
        for row, effect in zip(rows, effects, strict=True):
            self.claimed.add(row.case.pk)
            detail = _detail(row, effect) if self.tally.wants_example(effect) else ""
            linked = writes or effect is not Effect.NEW
            self.tally.add(effect, row.record, row.case.pk if linked else None, detail)
        return refusals

    def _row(self, record: Record) -> _Row:
        stated = [
            Fact(kind, value)
            for kind in _STATED
            if (value := getattr(record, kind.name)) not in (None, "")
            and (record.money_left is not False or kind not in _REMITTANCE)
        ]
        facts = Facts(tuple(stated))
        return _Row(record, facts, describe(Case(), facts, self.directory))

    def _find_cases(self, rows: Sequence[_Row]) -> None:
        """Pair rows with cases, the surest pairs first."""
        stored = list(sharing_a_reference(Case.with_withdrawn.all(), (row.case for row in rows)))
        current = Line.objects.current().filter(key__in=[_key(case) for case in stored])
        lines = {line.case_id: line for line in current}
        by_reference = defaultdict(list)
        for case in stored:
            if case.pk not in self.claimed:
                for reference in _references(case):
                    by_reference[reference].append(case)
        pairs = [
            (fit, row, case)
            for row in rows
            for case in {case for each in _references(row.case) for case in by_reference[each]}
            if (fit := _fit(row, case, lines.get(case.pk)))
        ]
        paired = set()
        for _, row, case in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if row.known is None and case.pk not in paired:
                paired.add(case.pk)
                row.known, row.previous = case, lines.get(case.pk)

    def _write(self, rows: Sequence[_Row], today: date) -> None:
        altered = [row for row in rows if row.effect is not Effect.UNCHANGED]
        known = [row.known.pk for row in altered if row.known]
        lock_cases(known)
        new = [row.described for row in rows if row.known is None]
        tell_apart(new)
        bulk.insert(new)
        lines = [self._line(row) for row in rows]
        save_sources(lines)
        superseded = [row.previous.pk for row in rows if row.previous]
        Line.objects.filter(pk__in=superseded).update(is_current=False)
        bulk.insert(lines)
        bulk.insert(map(self._event, altered))
        restate(known)
        settle_in([row.case.pk for row in altered], today)

    def _line(self, row: _Row) -> Line:
        record, previous = row.record, row.previous
        line = Line(
            file=self.file,
            row=record.row,
            contents=Contents.REGISTER.value,
            key=_key(row.case),
            digest=row.digest,
            case_id=row.case.pk,
            says=_SAYS[record.money_left].value,
            case_reference=row.described.reference,
            minor=record.amount.minor if record.amount else None,
            currency=record.amount.currency if record.amount else "",
            day=row.described.remitted_on,
            payment_reference=row.described.settlement_reference,
        )
        if previous and previous.digest == row.digest:
            line.source_id = previous.source_id
        else:
            line.source = new_source(line, row.facts)
        if record.money_left is False and previous and previous.denial_id:
            line.denial_id = previous.denial_id
        elif record.money_left is False:
            line.denial = new_source(line, DENIAL)
        return line

    def _event(self, row: _Row) -> Event:
        verb = "Updated" if row.effect is Effect.CHANGED else "Imported"
        return Event(
            case_id=row.case.pk,
            actor_id=self.file.applied_by_id,
            action=f"case.{verb.lower()}",
            summary=f"{verb} from {self.file}, row {row.record.row}",
            details={"import_id": self.file.pk},
        )


def _key(case: Case) -> str:
    return f"case {case.pk}"


def _references(case: Case) -> set[str]:
    return {case.reference, case.authorisation_reference, case.booking_reference} - {""}


def _fit(row: _Row, case: Case, line: Line | None) -> tuple[int, ...]:
    """How well a row fits a case, whose earlier row is `line`. Empty if it does not."""
    described, same_row = row.described, line is not None and line.digest == row.digest
    alike = likeness(described, case)
    if line and not same_row and alike is not Likeness.SAME_REFERENCE:
        if differ(line.case_reference, described.reference):
            return ()
        if alike is Likeness.OTHER_RUN_SAME_DAY and line.payment_reference:
            return ()
        # The register is catching up with a remittance that another file has already shown.
        catching_up = not (line.day or line.payment_reference)
        if catching_up and described.property_id == case.property_id and not alike:
            alike = Likeness(same_authorisation(described, case))
    if not (alike or same_row):
        return ()
    same_amount = described.authorised == case.authorised
    return not case.withdrawn_at, same_row, alike, same_amount, -case.pk, -row.record.row


def _clash(row: _Row) -> Refusal | None:
    """A case reference that has been used again for another refund must not overwrite it."""
    known, described = row.known, row.described
    if known is None or known.withdrawn_at or row.effect is Effect.UNCHANGED:
        return None
    pairs = [
        (known.authorisation_reference, described.authorisation_reference),
        (known.booking_reference, described.booking_reference),
    ]
    compared = [ours == theirs for ours, theirs in pairs if ours and theirs]
    if compared and not any(compared):
        other = known.authorisation_reference or known.booking_reference
        return row.record.refusal(f"Case {known} is already on the register, for refund {other}.")
    return None


def _detail(row: _Row, effect: Effect) -> str:
    if effect is not Effect.CHANGED:
        return f"{row.described.property}, through {row.described.intermediary}"
    if row.previous is None:
        return "Joins a case that is already on the register"
    earlier = Source.objects.filter(pk__in=[row.previous.source_id, row.previous.denial_id])
    before = {fact.kind: fact for each in earlier for fact in Facts.from_json(each.facts).stated}
    denial = DENIAL.stated if row.record.money_left is False else ()
    after = {fact.kind: fact for fact in row.facts.stated + denial}
    return "; ".join(
        f"{kind.label.capitalize()}: {before.get(kind, 'unknown')} → {after.get(kind, 'unknown')}"
        for kind in _STATED
        if before.get(kind) != after.get(kind)
    )
