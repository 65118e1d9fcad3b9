"""Which cases a guest's mail may be about. Worked out when asked, so a later case is found too."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import parseaddr
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from cases.models import Case, GuestMail
from ladder.names import fold

MOST_SUGGESTED = 5
_REFERENCES = ("reference", "authorisation_reference", "booking_reference")
# Keeps a query within what either database allows.
_MAILS_AT_ONCE = 50
_MOST_NAMESAKES = 500


@dataclass(frozen=True)
class Match:
    """With no `reference`, it is the sender's name that matches."""

    case: Case
    reference: str = ""


def suggest_cases(mails: Sequence[GuestMail], cases: QuerySet[Case]) -> dict[int, list[Match]]:
    """By mail: the cases whose reference it quotes or, failing that, whose guest sent it."""
    found: dict[int, list[Match]] = {}
    for start in range(0, len(mails), _MAILS_AT_ONCE):
        batch = mails[start : start + _MAILS_AT_ONCE]
        found |= _by_reference(batch, cases)
        found |= _by_name([mail for mail in batch if not found[mail.pk]], cases)
    return {pk: matches[:MOST_SUGGESTED] for pk, matches in found.items()}


def _by_reference(mails: Sequence[GuestMail], cases: QuerySet[Case]) -> dict[int, list[Match]]:
    quoted = {reference for mail in mails for reference in mail.references}
    named = list(cases.filter(reduce(or_, (Q((f"{name}__in", quoted)) for name in _REFERENCES))))

    def matches(mail: GuestMail) -> list[Match]:
        found: dict[Case, str] = {}
        for name in _REFERENCES:
            for case in named:
                if (reference := getattr(case, name)) in mail.references:
                    found.setdefault(case, reference)
        return [Match(*match) for match in found.items()]

    return {mail.pk: matches(mail) for mail in mails}


def _by_name(mails: Sequence[GuestMail], cases: QuerySet[Case]) -> dict[int, list[Match]]:
    names = {mail.pk: words for mail in mails if len(words := _sender_name(mail.sender)) > 1}
    if not names:
        return {}
    wanted = (Q(*(("search_text__contains", word) for word in words)) for words in names.values())
    namesakes = list(cases.filter(reduce(or_, wanted)).order_by("-pk")[:_MOST_NAMESAKES])
    return {
        pk: [Match(case) for case in namesakes if words <= _words(case.guest_name)]
        for pk, words in names.items()
    }


def _sender_name(sender: str) -> set[str]:
    """The name shown, or else one spelt out in the address, as in "anna.dvorak@"."""
    shown, bracket, _ = sender.partition("<")
    return _words(shown if bracket and shown.strip() else parseaddr(sender)[1].partition("@")[0])


def _words(name: str) -> set[str]:
    letters = "".join(char if char.isalpha() else " " for char in fold(name[:200]))
    return {word for word in letters.split() if len(word) > 1} - {"mr", "mrs", "ms", "dr"}
