"""A party's spellings. Each must lead to one party, and go on leading there."""

from collections.abc import Iterable

from cases.errors import Refused
from cases.models import Intermediary, Property, Source
from cases.register.identity import words_of
from ladder import kinds
from ladder.facts import Facts

AnyParty = Property | Intermediary

_NAMED_BY = {
    Property: (kinds.PROPERTY_NAME, kinds.PROPERTY_CODE),
    Intermediary: (kinds.INTERMEDIARY_NAME, kinds.INTERMEDIARY_CODE),
}


def with_aliases(party: AnyParty, more: Iterable[str]) -> list[str]:
    """Its aliases, and those of `more` by which it would not be found already."""
    known = {words_of(each) for each in (*party.spellings, party.code, "")}
    aliases = list(party.aliases)
    for alias in more:
        if words_of(alias) not in known:
            known.add(words_of(alias))
            aliases.append(alias)
    return aliases


def require_free(party: AnyParty, spellings: Iterable[str]) -> None:
    if not (wanted := {words_of(each): each for each in spellings if words_of(each)}):
        return
    for other in type(party).objects.exclude(pk=party.pk):
        for taken in map(words_of, (*other.spellings, other.code)):
            if taken in wanted:
                raise Refused(
                    f"“{wanted[taken]}” already means {other}. "
                    "If the two are one, merge them under Intermediaries."
                )


def require_unused(party: AnyParty, aliases: Iterable[str]) -> None:
    """Without the spelling that its sources use, a case would make a new party of it."""
    if not (leaving := {words_of(each): each for each in aliases}):
        return
    sources = Source.objects.filter(case__in=party.case_set.all(), retracted_at=None)
    for stated in sources.values_list("facts", flat=True).iterator():
        facts = Facts.from_json(stated)
        for spelling in (each for kind in _NAMED_BY[type(party)] for each in facts.values(kind)):
            if alias := leaving.get(words_of(spelling)):
                raise Refused(f"“{alias}” must stay an alias: cases on the register use it.")
