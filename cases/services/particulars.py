"""Which refund a set of facts is about: its parties, its references, and the case that holds it."""

import unicodedata
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import Q

from cases.errors import Refused
from cases.models import Agreement, Case, Intermediary, Property
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from cases.services.deciding import pool_sources, standing_sources
from ladder import kinds
from ladder.facts import Facts
from ladder.kinds import Kind

P = TypeVar("P", Property, Intermediary)


def fold(text: str) -> str:
    """Lower case without accents, so that "dvorak" finds "Dvořák" on either database."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(
        char for char in decomposed if char.isprintable() and not unicodedata.combining(char)
    )


def party(model: type[P], name: str, code: str) -> P | None:
    """Find or create. A party first seen without a code takes the code when one turns up."""
    if not (name or code):
        return None
    if not code:
        known = model.objects.filter(Q(name__iexact=name) | Q(code__iexact=name)).first()
        return known or model.objects.get_or_create(name__iexact=name, defaults={"name": name})[0]
    known = model.objects.filter(code__iexact=code).first()
    if known:
        return known
    model.objects.filter(name__iexact=name, code="").update(code=code)
    defaults = {"name": name or code, "code": code}
    return model.objects.get_or_create(code__iexact=code, defaults=defaults)[0]


def describe(case: Case, facts: Facts) -> Case:
    """Set the case's particulars from the facts, without saving it."""

    def name(kind: Kind[str]) -> str:
        return (facts.latest(kind) or "")[:NAME_LENGTH]

    def reference(kind: Kind[str]) -> str:
        return name(kind).upper()[:REFERENCE_LENGTH]

    case.property = party(Property, name(kinds.PROPERTY_NAME), reference(kinds.PROPERTY_CODE))
    case.intermediary = party(
        Intermediary, name(kinds.INTERMEDIARY_NAME), reference(kinds.INTERMEDIARY_CODE)
    )
    if case.intermediary and (agreement := reference(kinds.AGREEMENT_REFERENCE)):
        case.agreement, _ = Agreement.objects.get_or_create(
            intermediary=case.intermediary, reference=agreement
        )
    case.reference = reference(kinds.CASE_REFERENCE)
    case.period = reference(kinds.PERIOD)
    case.guest_name = name(kinds.GUEST_NAME)
    case.booking_reference = reference(kinds.BOOKING_REFERENCE)
    case.authorisation_reference = reference(kinds.AUTHORISATION_REFERENCE)
    case.remitted_on = facts.latest(kinds.REMITTED_ON) if facts.latest(kinds.MONEY_LEFT) else None
    # A duplicate can be paid on the same day as the remittance that it repeats.
    again = " again" if facts.latest(kinds.DUPLICATE) else ""
    case.remittance_key = f"{case.remitted_on or ''}{again}"
    findable = (case.reference, case.authorisation_reference, case.booking_reference)
    case.search_text = fold(" ".join((*findable, case.guest_name)))
    return case


def find_known(described: Case) -> Case | None:
    """The stored case with the same reference, or else for the same remittance."""
    candidates = Case.objects.order_by("pk")
    if described.property:
        candidates = candidates.filter(Q(property=described.property) | Q(property=None))
    if described.reference and (known := candidates.filter(reference=described.reference).first()):
        return known
    if not (described.property and described.authorisation_reference):
        return None
    return candidates.filter(
        property=described.property,
        authorisation_reference=described.authorisation_reference,
        remittance_key=described.remittance_key,
    ).first()


def refresh_particulars(case: Case) -> None:
    """Call it with the case locked, after its sources have changed."""
    try:
        with transaction.atomic():
            describe(case, pool_sources(standing_sources([case.pk])[case.pk])).save()
    except IntegrityError:
        raise Refused(
            "That would make this the same refund as another case on the register, "
            "so nothing was saved."
        ) from None


def matching(words: str, through: str = "") -> Q:
    """Cases whose references or guest name hold every word. `through` is the path to the case."""
    return Q(*((f"{through}search_text__contains", fold(word)) for word in words.split()))
