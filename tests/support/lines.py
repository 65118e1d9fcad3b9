"""Lines for `ladder.booking`, and its outcome in a form that can be compared."""

from datetime import date

from ladder import kinds
from ladder.booking import work_out
from ladder.booking.lines import Contents, File, Line, Says
from ladder.money import Money

LARKSPUR, HOTEL = 1, 1


def day(number):
    return date.fromordinal(date(2026, 9, 30).toordinal() + number)


def euros(amount):
    return None if amount is None else Money(round(amount * 100), "EUR")


def refund(authorisation="RA-1", booking="BK-1001", amount=500, on=1, guest="", **more):
    stated = {
        kinds.AUTHORISATION_REFERENCE: authorisation,
        kinds.BOOKING_REFERENCE: booking,
        kinds.AUTHORISED: euros(amount),
        kinds.AUTHORISED_ON: on and day(on),
        kinds.GUEST_NAME: guest,
    }
    parties = {"intermediaries": frozenset({LARKSPUR}), "property_id": HOTEL}
    stated = {kind: value for kind, value in stated.items() if value}
    return {"contents": Contents.REGISTER, "stated": stated, **parties, **more}


def sent(amount=500, on=5, booking="BK-1001", says=Says.PAID, guest="", **more):
    stated = {kinds.BOOKING_REFERENCE: booking, kinds.GUEST_NAME: guest}
    payment = {"says": says, "amount": euros(amount), "day": day(on)}
    stated = {kind: value for kind, value in stated.items() if value}
    return {"contents": Contents.REMITTANCES, "stated": stated, **payment, **more}


def credited(amount=500, on=12, **more):
    return sent(amount, on, **more) | {"contents": Contents.STATEMENT}


def file_of(rows, received, **about):
    file = File((received, received), **about)
    return [Line(file=file, row=number, **row) for number, row in enumerate(rows, 2)]


def outcome_of(*files, **about):
    """Each file is a list of rows, received in the order given."""
    return work_out(line for at, rows in enumerate(files) for line in file_of(rows, at, **about))


def facts_of(case):
    return [fact for facts in case.stated.values() for fact in facts.stated]


def value(case, kind):
    return next((fact.value for fact in facts_of(case) if fact.kind is kind), None)


def summary(outcome):
    """The cases, whichever line each fact is put down to."""
    return sorted(
        (
            bool(case.repeats),
            sorted(f"{fact.kind.name}={fact.value!r}" for fact in facts_of(case)),
            sorted({doubt.cause for facts in case.stated.values() for doubt in facts.doubts}),
        )
        for case in outcome.cases
    )
