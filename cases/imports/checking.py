"""Making sense of each row as a whole: its sign, its gaps, and whether it can stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import ROUND_HALF_UP

from django.utils.text import get_text_list

from cases.errors import Refused
from cases.files.tables import Table
from cases.imports.fields import FIELDS, MAIN_AMOUNT, Holds
from cases.imports.mapping import Mapping
from cases.imports.models import Contents, Import, Refusal, Says
from cases.imports.parsing import Ask, parse
from cases.imports.records import BadRow, LeftOut, Record, Records
from cases.values import Choice, Question
from ladder.money import Money

# Past this, the value is a placeholder or the column is the wrong one.
MOST_ROWS_PER_REFERENCE = 200

_AMOUNTS = [name for name, field in FIELDS.items() if field.holds is Holds.MONEY]
_SIGN = "refund_sign"
_REFUND_SIGNS = (
    Choice("negative", "The negative ones. Leave the others out"),
    Choice("positive", "The positive ones. Leave the others out"),
    Choice("both", "All of them, whatever their sign"),
)
_CREDIT_SIGNS = (
    Choice("positive", "A credit that was taken back. Positive amounts are credits"),
    Choice("negative", "A credit to the guest. Positive amounts take a credit back"),
)


def read_records(file: Import, table: Table, mapping: Mapping, today: date) -> Records:
    """Raises Ask, or Refused if the mapping is incomplete. What it learns goes into `mapping`."""
    contents = Contents(file.contents)
    if lacking := mapping.lacks(contents) + _lacks_currency(contents, table, mapping):
        raise Refused(f"The file cannot be read until you give {get_text_list(lacking, 'and')}.")
    records = parse(table, mapping)
    sign = "positive" if file.is_reply else _refund_sign(contents, records, mapping)
    checks: dict[Contents, Callable[[Record, Mapping, date], None]] = {
        Contents.REGISTER: _check_refund,
        Contents.REMITTANCES: _check_remittance,
        Contents.STATEMENT: _check_reply if file.is_reply else _check_credit,
    }
    parsed, records.accepted = records.accepted, []
    shared = Counter(record.reference for record in parsed)
    for record in parsed:
        try:
            _drop_signs(record, contents, sign)
            checks[contents](record, mapping, today)
            _check_reference(record, shared[record.reference])
        except LeftOut as reason:
            records.left_out[str(reason)] += 1
        except BadRow as fault:
            column = mapping.columns.get(fault.field, "")
            records.refusals.append(record.refusal(str(fault), column))
        else:
            records.accepted.append(record)
    if contents == Contents.REGISTER:
        _refuse_repeats(records, mapping)
    return records


def _lacks_currency(contents: Contents, table: Table, mapping: Mapping) -> list[str]:
    name = mapping.columns.get(MAIN_AMOUNT[contents]) or mapping.columns.get("guest_paid")
    if not name or mapping.has("currency"):
        return []
    named = any(re.search(r"[^\d\s.,'()+−-]", cell) for cell in table.column(name))
    return [] if named else ["the currency"]


def _refund_sign(contents: Contents, records: Records, mapping: Mapping) -> str:
    """Which amounts are refunds. A ledger that has once shown them as negative always does."""
    field = MAIN_AMOUNT[contents]
    amounts = [amount for record in records.accepted if (amount := getattr(record, field))]
    negative = next((amount for amount in amounts if amount.minor < 0), None)
    if field not in mapping.columns:
        return "both"
    column, is_statement = mapping.columns[field], contents == Contents.STATEMENT
    if answer := mapping.answers.get(column, {}).get(_SIGN):
        return answer
    if negative is None:
        return "positive"
    if not is_statement and all(amount.minor <= 0 for amount in amounts):
        mapping.answers.setdefault(column, {})[_SIGN] = "negative"
        return "negative"
    if is_statement:
        question = Question(_SIGN, f"What is {negative}?", str(negative), _CREDIT_SIGNS)
    else:
        text = "Some amounts are negative and some positive. Which are the refunds?"
        question = Question(_SIGN, text, str(negative), _REFUND_SIGNS)
    raise Ask(column, question)


def _drop_signs(record: Record, contents: Contents, sign: str) -> None:
    amount: Money | None = getattr(record, MAIN_AMOUNT[contents])
    if amount and amount.minor and sign != "both" and (amount.minor < 0) != (sign == "negative"):
        if contents != Contents.STATEMENT:
            raise LeftOut(f"whose amount is not {sign}, as refunds are")
        if record.outcome is not Says.NOTHING:
            record.outcome = Says.REVERSED
    for name in _AMOUNTS:
        if (money := getattr(record, name)) and money.minor < 0:
            setattr(record, name, -money)


def _check_reference(record: Record, shared_by: int) -> None:
    if record.case_number:
        if not re.fullmatch(r"[0-9]{1,18}", record.case_number):
            raise BadRow("case_number", f"“{record.case_number}” is not one of our case numbers.")
    elif not record.reference:
        raise BadRow("booking_reference", "The row has no booking or authorisation reference.")
    elif shared_by > MOST_ROWS_PER_REFERENCE:
        field = "authorisation_reference" if record.authorisation_reference else "booking_reference"
        raise BadRow(
            field, f"{shared_by:,} rows share “{record.reference}”, so it names no refund."
        )


def _check_refund(record: Record, mapping: Mapping, _today: date) -> None:
    if record.authorised is None and record.guest_paid and record.kept:
        if record.kept.currency != record.guest_paid.currency:
            raise BadRow("kept", "The amounts paid and kept are in different currencies.")
        record.authorised = (record.guest_paid - record.kept).at_least_zero()
    if record.authorised is None:
        raise BadRow("authorised", "The row has no amount authorised.")
    if record.authorised.minor == 0:
        raise LeftOut("with nothing refunded")
    if not (record.property_name or record.property_code):
        record.property_name = mapping.property_name or _missing("property_name")
    if not (record.intermediary_name or record.intermediary_code):
        record.intermediary_name = mapping.intermediary_name or _missing("intermediary_name")
    record.booking_model = record.booking_model or mapping.booking_model
    record.period = record.period or mapping.period
    record.intake_lag = None if record.intake_on else mapping.intake_lag
    if record.commission is None and record.commission_rate is not None and record.guest_paid:
        share = record.guest_paid.minor * record.commission_rate / 100
        minor = int(share.to_integral_value(ROUND_HALF_UP))
        record.commission = Money(minor, record.guest_paid.currency)
    _settle_departure(record, mapping)
    if record.money_left and mapping.remitted_in_full:
        record.remitted = record.remitted or record.authorised


def _check_remittance(record: Record, mapping: Mapping, _today: date) -> None:
    if record.remitted is None:
        raise BadRow("remitted", "The row has no amount remitted.")
    if record.remitted.minor == 0:
        raise LeftOut("with nothing remitted")
    record.intermediary_name = record.intermediary_name or mapping.intermediary_name
    _settle_departure(record, mapping)
    if record.money_left is None:
        raise LeftOut("that do not say whether the money left")


def _settle_departure(record: Record, mapping: Mapping) -> None:
    """Only a status can say that no money left. Exports write 0.00 where they know nothing."""
    if record.remitted and record.remitted.minor == 0:
        record.remitted = record.remitted_on = None
    dated_only = "money_left" in mapping.columns
    if record.money_left is None and (record.remitted_on or (record.remitted and not dated_only)):
        record.money_left = True


def _check_credit(record: Record, _mapping: Mapping, today: date) -> None:
    if record.outcome is Says.NOTHING:
        raise LeftOut("that only announce a payment")
    if record.credited is None:
        raise BadRow("credited", "The row has no amount credited.")
    if record.credited.minor == 0:
        raise LeftOut("with nothing credited")
    if record.credited_on and record.credited_on > today:
        raise BadRow(
            "credited_on", "The date lies in the future, so the payment is only announced."
        )
    record.outcome = record.outcome or Says.PAID


def _check_reply(record: Record, mapping: Mapping, today: date) -> None:
    if record.credited and record.credited.minor:
        if record.not_paid:
            raise BadRow("not_paid", "The row gives an amount credited, and also says not paid.")
        _check_credit(record, mapping, today)
        return
    if not record.not_paid and (record.credited_on or record.trace):
        raise BadRow("credited", "The row gives a date or a trace number, but no amount credited.")
    if not (record.not_paid or record.comment):
        raise LeftOut("not answered")
    record.credited = None
    record.outcome = Says.NOT_PAID if record.not_paid else Says.NOTHING


def _missing(field: str) -> str:
    name = FIELDS[field].label.lower()
    raise BadRow(field, f"The row names no {name}. Fill it in, or give one for empty cells.")


def _refuse_repeats(records: Records, mapping: Mapping) -> None:
    """Rows that claim to be one refund. Those with only a booking in common can be several."""
    groups: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for record in records.accepted:
        place = (record.property_code or record.property_name).casefold()
        if record.case_reference:
            groups[place, record.case_reference].append(record)
        elif record.authorisation_reference:
            remittance = (record.remitted_on, record.settlement_reference, record.remitted)
            groups[place, record.authorisation_reference, remittance].append(record)
    refused: dict[int, Refusal] = {}
    for first, *others in groups.values():
        if not others:
            continue
        field = "case_reference" if first.case_reference else "authorisation_reference"
        if all(replace(other, row=first.row) == first for other in others):
            cause = (
                f"The row repeats row {first.row}, which is imported once. "
                "If it was remitted twice, give each row its own settlement reference."
            )
        else:
            cause = (
                f"Rows {first.row} and {others[0].row} describe {getattr(first, field)} in "
                "different ways. Keep the right one, or give each its own reference."
            )
            others.append(first)
        refused |= {each.row: each.refusal(cause, mapping.columns[field]) for each in others}
    records.accepted = [record for record in records.accepted if record.row not in refused]
    records.refusals += refused.values()
