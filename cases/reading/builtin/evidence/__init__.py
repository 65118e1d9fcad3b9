"""Downstream evidence: which sentences show an amount credited to the guest on this booking."""

import re
from collections.abc import Iterator

from cases.reading.builtin.context import Context
from cases.reading.builtin.evidence.accounting import unaccounted
from cases.reading.builtin.evidence.credits import credits_in
from cases.reading.builtin.evidence.statements import Shows, Statement
from cases.reading.builtin.familiarity import foreign_language, shown, unknown_words
from cases.reading.builtin.findings import Findings, gather, unread, unsure
from cases.reading.builtin.references import KnownReferences
from cases.reading.layout.meaning import SAID_IN, Says, meaning_of
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Part
from ladder.reasons import Cause
from ladder.values import Credit

# More are no case's evidence, and each is compared with those before it.
_MOST_CREDITS = 50
_WAITING = (Says.NOTHING, Says.ANNOUNCED, Says.ASSURANCE, Says.ELSEWHERE, Says.ELAPSED)
_BETWEEN_CLAUSES = re.compile(r";|,? but |, (?:and|although|though|yet) ")


def read_evidence(context: Context, case: Facts) -> Findings:
    """`case` is what the header and the authorisation say."""
    known = KnownReferences.of(context, case.latest(kinds.BOOKING_REFERENCE))
    statements: list[Statement] = []
    credits: list[Fact[Credit]] = []
    for line in context.lines(Part.EVIDENCE):
        if len(credits) > _MOST_CREDITS:
            yield unread(kinds.CREDIT, line)
            return
        if language := foreign_language(line):
            yield Doubt(Cause.OTHER_LANGUAGE, kinds.CREDIT, line.quote, detail=language)
            continue
        earlier = [fact.value for fact in credits]
        if known.names_another_booking(line.meaning):
            # Unless it has a paper and a sum of its own, it may say where a credit really went.
            named = set(map(context.money, line.meaning.amounts))
            has_its_own = named and known.advices_in(line.meaning)
            if any(not has_its_own or each.amount in named for each in earlier):
                yield unsure(kinds.CREDIT, line)
            continue
        statements.append(statement := Statement.of(line, case))
        if statement.shows.label == Shows.PAYMENT and statement.meaning.amounts:
            found = gather(credits_in(statement, earlier, known, context))
            credits += found.stated
            yield from found.doubts
    yield from credits
    if credits:
        yield from _beside_credits(statements, credits, case, context)
    else:
        yield from filter(None, (_without_credits(each, known) for each in statements))


def _beside_credits(
    statements: list[Statement], credits: list[Fact[Credit]], case: Facts, context: Context
) -> Iterator[Doubt]:
    """Any sentence may qualify a credit, but for the plain wait that went before it."""
    amounts = list(dict.fromkeys(fact.value.amount for fact in credits))
    first = next(at for at, each in enumerate(statements) if each.line.quote == credits[0].quote)
    for at, statement in enumerate(statements):
        is_the_wait = at < first and _shows_nothing(statement)
        if not is_the_wait and (doubt := unaccounted(statement, amounts, case, context)):
            yield doubt


def _without_credits(statement: Statement, known: KnownReferences) -> Doubt | None:
    """A claim may rest on its showing no payment, so that too must be understood."""
    line, meaning, shows = statement.line, statement.meaning, statement.shows.label
    if shows == Shows.NO_MONEY:
        return Doubt(Cause.NOT_MONEY, kinds.CREDIT, line.quote)
    if shows == Shows.PAYMENT:
        is_cited = (
            meaning.amounts or known.advices_in(meaning) or statement.says.label != Says.PAID_ASIDE
        )
        return (unread if is_cited else unsure)(kinds.CREDIT, line)
    if words := unknown_words(line, *SAID_IN[Part.EVIDENCE]):
        return Doubt(Cause.UNACCOUNTED, kinds.CREDIT, line.quote, detail=shown(words))
    return unsure(kinds.CREDIT, line) if meaning.amounts and not _shows_nothing(statement) else None


def _shows_nothing(statement: Statement) -> bool:
    """A denial may go on to a payment, so a clause with an amount is also judged alone."""
    clauses = map(meaning_of, _BETWEEN_CLAUSES.split(statement.meaning.text))
    verdicts = [statement.says, *(each.says_in(Part.EVIDENCE) for each in clauses if each.amounts)]
    is_known = not unknown_words(statement.line, *_WAITING)
    return is_known and all(each.sum(*_WAITING) >= SURE_ENOUGH_TO_CLAIM for each in verdicts)
