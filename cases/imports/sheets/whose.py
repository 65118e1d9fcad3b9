"""Whose file it is, and in which currency, where its rows do not say."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Q

from cases.errors import Refused
from cases.files.tables import Table
from cases.imports.sheets.columns import SAMPLE_ROWS
from cases.imports.sheets.fields import MAIN, REFERENCES
from cases.imports.sheets.layouts import ready_layouts
from cases.imports.sheets.mapping import Mapping
from cases.imports.sheets.titles import currency_in
from cases.models import Case, Intermediary, Property
from cases.models.imports import Contents, Import
from cases.register.identity import find_party, plain_reference
from cases.register.names import Names
from cases.values import Choice, Question
from cases.values.amounts import is_amount, names_currency
from cases.values.columns import tidy
from cases.values.vocabulary import heading
from ladder.booking.lines import Route

# Questions about these may also be answered with a name or a code that is not offered.
OPEN_TOPICS = ("property_name", "intermediary_name", "currency")


def fill_in(file: Import, table: Table, mapping: Mapping) -> Iterator[Question]:
    """Set what can be known, and ask for the rest."""
    title = " ".join((file.name, table.sheet, *table.title_lines))
    properties = Property.objects.filter(Q(pk__in=file.property_ids) if file.property_ids else Q())
    is_register = file.contents == Contents.REGISTER
    if is_register and not (mapping.has("property_name", "property_code") or mapping.property_name):
        only = properties[0] if len(properties) == 1 else Names(properties).only(title)
        mapping.property_name = only.name if only else ""
        if not only:
            yield _offer("property_name", "Which property is this file from?", list(properties))
    if _needs_an_intermediary(file, mapping) and not mapping.intermediary_name:
        intermediaries = list(Intermediary.objects.all())
        found = _by_references(file, table, mapping) or Names(intermediaries).only(title)
        mapping.intermediary_name = found.name if found else ""
        if not found and (is_register or file.contents == Contents.STATEMENT):
            text = (
                "Which intermediary were these booked through?"
                if is_register
                else "Who sent this statement?"
            )
            yield _offer("intermediary_name", text, intermediaries)
    if _lacks_currency(file, table, mapping):
        used = Case.objects.order_by("-pk").values_list("currency", flat=True)[:SAMPLE_ROWS]
        codes = [code for code, _ in Counter(filter(None, used)).most_common()]
        yield Question(
            "currency",
            "Which currency are its amounts in?",
            "",
            tuple(Choice(code, code) for code in codes),
        )


def narrow_to_property(file: Import, mapping: Mapping) -> list[int]:
    """The properties whose refunds its lines may be about."""
    if file.contents == Contents.REGISTER or not mapping.property_name:
        return list(file.property_ids)
    named = find_party(Property, mapping.property_name)
    if named is None or not file.speaks_for(named.pk):
        raise Refused(f"You have no property called “{mapping.property_name}”.")
    return [named.pk]


def _offer(topic: str, text: str, parties: list[Property] | list[Intermediary]) -> Question:
    return Question(topic, text, "", tuple(Choice(each.name, each.name) for each in parties))


def _needs_an_intermediary(file: Import, mapping: Mapping) -> bool:
    layout = ready_layouts().get(mapping.ready_layout)
    if layout or file.is_reply or mapping.has("intermediary_name", "intermediary_code", "payee"):
        return False
    if file.contents == Contents.REGISTER:
        return not mapping.texts
    return file.contents == Contents.STATEMENT or file.route == Route.SET_OFF


def _by_references(file: Import, table: Table, mapping: Mapping) -> Intermediary | None:
    """The intermediary, if all the refunds that the file names went through the same one."""
    if file.contents == Contents.REGISTER:
        return None
    columns = [mapping.columns[field] for field in REFERENCES if mapping.has(field)]
    references = {
        plain_reference(cell) for name in columns for cell in table.column(name)[:SAMPLE_ROWS]
    } - {""}
    cases = Case.objects.filter(
        Q(booking_reference__in=references) | Q(authorisation_reference__in=references),
        Q(property__in=file.property_ids) if file.property_ids else Q(),
    )
    found = list(Intermediary.objects.filter(pk__in=cases.values("intermediary"))[:2])
    return found[0] if len(found) == 1 else None


def _lacks_currency(file: Import, table: Table, mapping: Mapping) -> bool:
    fields = (MAIN[Contents(file.contents)].amount, "debit", "guest_paid")
    columns = [mapping.columns[field] for field in fields if mapping.has(field)]
    if mapping.currency or not columns or not table.rows:
        return False
    if mapping.has("currency") and any(table.column(mapping.columns["currency"])):
        return False
    if any(heading(name).currency for name in mapping.columns.values()):
        return False
    if stated := currency_in(table.title_lines):
        mapping.currency = stated
    amounts = [cell for cell in map(tidy, table.column(columns[0])) if is_amount(cell)]
    return bool(amounts) and not (stated or any(map(names_currency, amounts)))
