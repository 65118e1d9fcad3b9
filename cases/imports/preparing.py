"""From a stored file to the records that it would import. Previewing and applying share this."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from django.db.models import Min, Q

from cases.access import property_ids
from cases.errors import Refused
from cases.files.tables import Table, read_tables
from cases.imports import suggestions
from cases.imports.checking import read_records
from cases.imports.confirmation_layout import reply_columns
from cases.imports.mapping import Mapping, recall
from cases.imports.models import Contents, Import, Stage
from cases.imports.records import Record, Records
from cases.models import Case, Intermediary, Original, Property
from cases.services.particulars import Directory, find_party

BATCH_SIZE = 400

PAYOUT_REFUSAL = (
    "This is a report of money between the intermediary and the property, so it does not show "
    "that any guest was paid. If it lists refunds set off against your payouts, import it as "
    "remittances."
)


def open_table(file: Import) -> Table:
    """Read the original again, and settle the sheet. Raises Unreadable."""
    content = Original.objects.values_list("content", flat=True).get(pk=file.original_id)
    tables = read_tables(file.name, bytes(content))
    chosen = next((table for table in tables if table.sheet == file.sheet), None)
    table = chosen or suggestions.choose_sheet(tables, Contents(file.contents))
    file.sheet, file.outline = table.sheet, suggestions.outline(tables, table)
    return table


def first_mapping(file: Import, table: Table, today: date) -> Mapping:
    """Ours for our own workbook, else the remembered one, else a guess."""
    columns = reply_columns(table.columns)
    file.is_reply = bool(columns)
    if file.is_reply:
        # Importing an old answer again does not make it any fresher.
        earlier = Import.objects.filter(original=file.original_id, is_reply=True)
        first = earlier.exclude(applied_at=None).aggregate(day=Min("covers_to"))["day"]
        file.contents = Contents.STATEMENT
        return Mapping(columns=columns, covers_to=first or today)
    contents = Contents(file.contents)
    # Columns with no names can mean something else in the next file.
    remembered = recall(contents, table.columns) if table.header_row else None
    mapping = remembered or suggestions.suggest(table, contents)
    file.outline["remembered"] = remembered is not None
    limited_to = _limited_to(file)
    properties = list(Property.objects.filter(Q(pk__in=limited_to) if limited_to else Q()))
    if contents == Contents.REGISTER and not {"property_name", "property_code"} & {
        *mapping.columns
    }:
        only = properties[0].name if len(properties) == 1 else ""
        named = suggestions.named_in(table, file.name, properties)
        mapping.property_name = named or mapping.property_name or only
    if not {"intermediary_name", "intermediary_code"} & {*mapping.columns}:
        named = suggestions.named_in(table, file.name, Intermediary.objects.all())
        mapping.intermediary_name = named or mapping.intermediary_name
    return mapping


def records_of(file: Import, table: Table, mapping: Mapping, today: date) -> Records:
    """Raises Ask or Refused. It completes `mapping`, and sets whose refunds the file speaks of."""
    is_statement = file.contents == Contents.STATEMENT and not file.is_reply
    if is_statement and suggestions.is_payout_report(table):
        raise Refused(PAYOUT_REFUSAL)
    file.property_ids = _scope(file, mapping)
    records = read_records(file, table, mapping, today)
    # Where every row is refused, their causes matter more than the days that they would give.
    if is_statement and (records.accepted or not records.refusals):
        _complete_statement(file, mapping, records.accepted, today)
    elif file.contents == Contents.REGISTER and file.property_ids:
        _refuse_other_properties(file, mapping, records)
    file.covers_from, file.covers_to = mapping.covers_from, mapping.covers_to
    return records


def batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    """Always in the same order, and with the rows about one refund together.

    Rows with only a booking come last, so that they take no case from a row that names it.
    """
    refunds = defaultdict(list)
    for record in sorted(records, key=lambda record: not record.authorisation_reference):
        refunds[record.case_number or record.reference].append(record)
    batch: list[Record] = []
    for rows in refunds.values():
        batch += rows
        if len(batch) >= BATCH_SIZE:
            yield batch
            batch = []
    if batch:
        yield batch


def _limited_to(file: Import) -> list[int]:
    return sorted(property_ids(file.sender)) if file.sender else []


def _scope(file: Import, mapping: Mapping) -> list[int]:
    if file.stage == Stage.APPLYING:
        return list(file.property_ids)
    limited_to = _limited_to(file)
    if file.contents == Contents.REGISTER or not mapping.property_name:
        return limited_to
    named = find_party(Property, mapping.property_name)
    if named is None or (limited_to and named.pk not in limited_to):
        raise Refused(f"You have no property called “{mapping.property_name}”.")
    return [named.pk]


def _complete_statement(
    file: Import, mapping: Mapping, records: Sequence[Record], today: date
) -> None:
    """Until someone says otherwise, it covers no more than the days of its own credits."""
    days = [record.credited_on for record in records if record.credited_on]
    mapping.covers_from = mapping.covers_from or min(days, default=None)
    mapping.covers_to = mapping.covers_to or max(days, default=None)
    mapping.intermediary_name = mapping.intermediary_name or _whose(file, records[:BATCH_SIZE])
    if not mapping.intermediary_name:
        raise Refused("Say which intermediary sent this statement.")
    if not (mapping.covers_from and mapping.covers_to):
        raise Refused("Say which days this statement covers.")
    if not mapping.covers_from <= mapping.covers_to <= today:
        raise Refused("The last day covered must lie between the first day covered and today.")
    for record in records:
        record.intermediary_name = mapping.intermediary_name


def _whose(file: Import, records: Sequence[Record]) -> str:
    """The intermediary, if all the refunds that the statement names went through the same one."""
    references = {record.reference for record in records}
    cases = Case.objects.filter(
        Q(booking_reference__in=references) | Q(authorisation_reference__in=references),
        Q(property__in=file.property_ids) if file.property_ids else Q(),
    )
    names = set(cases.values_list("intermediary__name", flat=True))
    return (names.pop() or "") if len(names) == 1 else ""


def _refuse_other_properties(file: Import, mapping: Mapping, records: Records) -> None:
    directory, rows = Directory(creates=False), records.accepted
    column = mapping.columns.get("property_name") or mapping.columns.get("property_code", "")
    records.accepted = []
    for record in rows:
        named = directory.party(Property, record.property_name, record.property_code)
        if named and file.speaks_for(named.pk):
            records.accepted.append(record)
        else:
            records.refusals.append(record.refusal("This is not one of your properties.", column))
