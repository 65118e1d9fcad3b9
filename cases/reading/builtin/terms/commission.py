"""The clause on commission after a cancellation: whether a passage is one, and how surely."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cases.reading.builtin.terms.entitlement import OCCASIONS, is_excepted, outcomes
from cases.reading.builtin.terms.findings import FAIRLY_SURE, LIKELY, SURE, UNSURE, Finding
from cases.reading.builtin.terms.passages import Passage
from cases.reading.builtin.terms.predicates import PREDICATES
from cases.reading.builtin.terms.stays import allows_only_on_stays, is_about_stays
from cases.reading.classifier import Verdict, classifier
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.values import CommissionTerm

_COMPELLING, _CONVINCING, _EVEN, _POSSIBLE = 0.95, 0.85, 0.45, 0.15
_NEAR, _LONGEST_SIMPLE = 25, 60
_MOST_COMPARED = 20


def find_commission(passages: Sequence[Passage]) -> Iterator[Finding]:
    """A guess yields to a plain clause, but one that points the other way unsettles it."""
    findings = list(_findings(passages)) or list(_unplaced(passages))
    for finding in findings:
        is_contradicted = any(_contradicts(guess, finding) for guess in findings[:_MOST_COMPARED])
        yield (
            replace(finding, certainty=min(finding.certainty, LIKELY))
            if is_contradicted
            else finding
        )


def _unplaced(passages: Sequence[Passage]) -> Iterator[Finding]:
    """An extract is silent on commission only if every clause is plainly on something else."""
    model = classifier("commission")
    for passage in passages if len(passages) <= _MOST_COMPARED else ():
        words = model.vocabulary.read(passage.text)
        senses = senses_of(words)
        if "cancellation" in senses and _only_the_property_cancels(words):
            continue
        is_placed = periods_in(passage.text) or senses & {"silence", "no_show", "other_charge"}
        if not is_placed and model.classify(passage.text)["silent"] < _COMPELLING:
            yield Finding(kinds.COMMISSION_TERM, None, passage, fallback=True)


def _contradicts(guess: Finding, finding: Finding) -> bool:
    is_elsewhere = guess.passage.sentence is not finding.passage.sentence
    return guess.fallback and is_elsewhere and guess.value not in {None, finding.value}


def _findings(passages: Sequence[Passage]) -> Iterator[Finding]:
    read = classifier("commission").vocabulary.read
    earlier: frozenset[str] = frozenset()
    for passage in passages:
        words = read(passage.text)
        senses = senses_of(words)
        shares_sentence = passages[passage.position - 1].sentence is passage.sentence
        occasions = OCCASIONS if shares_sentence else {"cancellation"}
        times_the_refund = "guest" in senses and bool(periods_in(passage.text))
        follows_on = bool(earlier & occasions or times_the_refund) and "stay" not in senses
        # A question decides nothing, though its answer follows on from it.
        if not passage.text.endswith("?") and _may_be_the_clause(passage, words):
            verdict = classifier("commission").classify(passage.text)
            if _is_on_point(words):
                yield _weigh(passage, words, verdict)
            else:
                yield from _weigh_oblique(passage, words, verdict, follows_on)
        earlier = senses


def _may_be_the_clause(passage: Passage, words: Sequence[Word]) -> bool:
    senses = senses_of(words)
    if "silence" in senses:
        return False
    if "no_show" in senses and "only" not in senses and not _speaks_of_cancelling(words):
        return False
    if "cancellation" in senses:
        return not _only_the_property_cancels(words)
    # Commission may go by a name that we do not know, in any clause that sets no time limit.
    says_who_has_it = bool(senses & {*PREDICATES, "undo"}) and not periods_in(passage.text)
    return bool(senses & {"commission", "hold", "only"}) or says_who_has_it


def _speaks_of_cancelling(words: Sequence[Word]) -> bool:
    """A guest who stays away "without cancelling" has not cancelled."""
    return any(
        word.means("cancellation") and "negation" not in senses_of(words[max(at - 2, 0) : at])
        for at, word in enumerate(words)
    )


def _is_on_point(words: Sequence[Word]) -> bool:
    """It speaks of commission and, near by, of a cancellation, a refund or nothing but stays."""
    return any(
        word.means("commission") and senses_of(words[max(at - _NEAR, 0) : at + _NEAR]) & OCCASIONS
        for at, word in enumerate(words)
    ) or ("commission" in senses_of(words) and _is_simple(words) and allows_only_on_stays(words))


def _only_the_property_cancels(words: Sequence[Word]) -> bool:
    """ "If the Hotel cancels" and "cancelled by the Hotel" are not about a guest's cancelling."""
    telling = [Word(""), *(word for word in words if word.text != "the"), Word(""), Word("")]
    return all(
        (word.text == "cancels" and before.means("property"))
        or (link.text == "by" and after.means("property"))
        for before, word, link, after in zip(*(telling[at:] for at in range(4)), strict=False)
        if word.means("cancellation")
    )


def _weigh(passage: Passage, words: Sequence[Word], verdict: Verdict) -> Finding:
    """The passage speaks of both commission and cancelling, so it never passes in silence."""
    grounds = outcomes(words)
    is_relevant = verdict["silent"] < _EVEN
    if len(grounds) != 1:
        guess = _guess(verdict) if is_relevant else None
        return Finding(kinds.COMMISSION_TERM, guess, passage, fallback=not is_relevant)
    [term] = grounds
    if grounds[term] and _is_simple(words):
        return Finding(kinds.COMMISSION_TERM, term, passage, _cross_check(term, verdict))
    if _is_simple(words) and verdict[term] >= _COMPELLING and "negation" not in senses_of(words):
        # Commission that is kept can only lessen a claim, so it needs less proof.
        certainty = FAIRLY_SURE if term is CommissionTerm.RETAINED else LIKELY
        return Finding(kinds.COMMISSION_TERM, term, passage, certainty)
    # In knotty wording a convinced classifier is the better guess, but it cannot see an exception.
    is_overruled = is_relevant and verdict.probability >= _CONVINCING and not is_excepted(words)
    return Finding(kinds.COMMISSION_TERM, _guess(verdict) if is_overruled else term, passage)


def _weigh_oblique(
    passage: Passage, words: Sequence[Word], verdict: Verdict, follows_on: bool
) -> Iterator[Finding]:
    """Commission or cancelling goes unnamed, so the passage counts only for want of a better."""
    grounds, senses = outcomes(words), senses_of(words)
    relevance = 1 - verdict["silent"]
    is_suggestive = grounds or follows_on or senses & {"cancellation", "commission"}
    if is_about_stays(words) or relevance < (_POSSIBLE if is_suggestive else _EVEN):
        return
    if relevance < _EVEN or len(grounds) != 1:
        yield Finding(kinds.COMMISSION_TERM, _guess(verdict), passage, fallback=True)
        return
    [term] = grounds
    # Commission is given back, or not, only once a booking has come to nothing.
    is_given_back = bool(senses & {"give_back", "nonreturnable"})
    has_another_occasion = "condition" in senses and not senses & OCCASIONS
    implies_cancelling = follows_on or is_given_back or verdict[term] >= _COMPELLING
    is_clear = (
        implies_cancelling and grounds[term] and _is_simple(words) and not has_another_occasion
    )
    certainty = min(_cross_check(term, verdict), FAIRLY_SURE if is_clear else UNSURE)
    yield Finding(kinds.COMMISSION_TERM, term, passage, certainty, fallback=certainty <= UNSURE)


def _is_simple(words: Sequence[Word]) -> bool:
    """An exception, a period of notice or sheer length may hide a condition."""
    senses = senses_of(words)
    has_exception = "exception" in senses and not allows_only_on_stays(words)
    is_qualified = has_exception or senses & {"qualifier", "not_ours"}
    return len(words) <= _LONGEST_SIMPLE and not is_qualified


def _guess(verdict: Verdict) -> CommissionTerm | None:
    """A person will check it, so the likelier reading is worth more than none."""
    likelier = max(CommissionTerm, key=verdict.__getitem__)
    return likelier if verdict[likelier] >= _EVEN else None


def _cross_check(term: CommissionTerm, verdict: Verdict) -> float:
    """How far the classifier bears out the analysis."""
    if verdict["silent"] >= _CONVINCING:
        return UNSURE
    support = verdict[term] / (1 - verdict["silent"])
    if support >= _CONVINCING:
        return SURE
    if support >= _EVEN:
        return FAIRLY_SURE
    return LIKELY if support >= _POSSIBLE else UNSURE
