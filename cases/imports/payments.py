"""Importing remittances or a statement: rows about refunds that are on the register already."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from cases.imports.lines import PLACE, SETTLEMENT, in_words, put_in_place
from cases.imports.matching import Matcher, Placement
from cases.imports.models import Contents, Import, Line, Refusal, Says
from cases.imports.records import Record, fingerprint
from cases.imports.tally import Effect, Tally
from cases.models import Intermediary
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from cases.services.arrivals import settle_in
from cases.services.deciding import decide_cases
from cases.services.particulars import Directory, plain_reference


class PaymentImport:
    """Takes a file's records a batch at a time. With `writes` off, it only counts."""

    def __init__(self, file: Import, tally: Tally, directory: Directory) -> None:
        self.file, self.tally, self.directory = file, tally, directory

    def take(self, records: Sequence[Record], today: date, *, writes: bool) -> list[Refusal]:
        lines = self._lines(records)
        current = Line.objects.current().filter(key__in=[line.key for line in lines])
        earlier = {line.key: line for line in current}
        matcher = Matcher(lines)
        placements, unchanged, outcomes = [], [], []
        for line in lines:
            previous = earlier.get(line.key)
            if previous and previous.digest == line.digest and not previous.is_waiting:
                take_over(line, previous)
                unchanged.append(line)
                outcomes.append((Effect.UNCHANGED, Placement(line)))
                continue
            if previous and previous.case_id:
                line.case_number = previous.case_number
                placements.append(matcher.keep(line, previous.case_id))
            else:
                placements.append(matcher.place(line))
            effect = Effect.CHANGED if previous and previous.case_id else Effect.NEW
            outcomes.append((effect if placements[-1].case else Effect.WAITING, placements[-1]))
        if writes:
            current.update(is_current=False)
            touched = sorted(put_in_place(placements, unchanged))
            (decide_cases if self.file.contents == Contents.STATEMENT else settle_in)(
                touched, today
            )
        by_row = {record.row: record for record in records}
        for effect, placement in outcomes:
            line = placement.line
            case_id = line.case_id or (placement.case.pk if placement.case else None)
            self.tally.add(effect, by_row[line.row], case_id, _detail(placement))
        return []

    def _lines(self, records: Sequence[Record]) -> list[Line]:
        """In order of date. Rows that are alike are numbered, so that each is kept, and once."""
        lines = sorted(
            map(self._line, records), key=lambda line: (line.day or date.min, line.digest)
        )
        seen: Counter[str] = Counter()
        for line in lines:
            seen[line.key] += 1
            line.key = fingerprint(line.key, seen[line.key])
        return lines

    def _line(self, record: Record) -> Line:
        amount, is_statement = record.amount, self.file.contents == Contents.STATEMENT
        named = self.directory.party(Intermediary, record.intermediary_name, "")
        line = Line(
            file=self.file,
            row=record.row,
            contents=self.file.contents,
            says=record.outcome or (Says.PAID if record.money_left else Says.NOT_PAID),
            intermediary_id=named.pk if named else None,
            case_number=int(record.case_number) if record.case_number else None,
            booking_reference=record.booking_reference,
            authorisation_reference=record.authorisation_reference,
            guest_name=record.guest_name[:NAME_LENGTH],
            minor=amount.minor if amount else None,
            currency=amount.currency if amount else "",
            day=record.credited_on or record.remitted_on,
            payment_reference=record.trace[:REFERENCE_LENGTH]
            or plain_reference(record.settlement_reference),
            comment=record.comment,
        )
        payment = plain_reference(line.payment_reference)
        refund = (line.intermediary_id, line.case_number, *line.references)
        # Without a trace number, another amount may be another credit: it must not replace one.
        which = (
            (line.says, payment or f"{line.day} {amount}")
            if is_statement
            else (payment or line.day,)
        )
        line.key = fingerprint(line.contents, self.file.property_ids, *refund, *which)
        line.digest = fingerprint(line.says, amount, line.day, line.comment)
        return line


def take_over(line: Line, same: Line) -> None:
    """Give a line the case, the sources and any person's decision that its twin has."""
    for name in (*PLACE, *SETTLEMENT):
        column = Line._meta.get_field(name).attname  # type: ignore[union-attr]
        setattr(line, column, getattr(same, column))


def _detail(placement: Placement) -> str:
    if placement.after:
        return f"A further remittance of {placement.after}, which gets a case of its own"
    return placement.waits_because or in_words(placement.line)
