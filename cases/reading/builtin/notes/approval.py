"""Who approved a demand, and why. Where either is in doubt, it is left empty."""

import re
from collections.abc import Sequence

from cases.reading.builtin.notes.note import is_negated, read
from cases.reading.classifier.vocabulary import Word, senses_of
from ladder.mentions.names import name_mentions

_LONGEST_GAP = 9
_CONTEXT = 120
_SHORTEST_REASON = 2
_LINKS = frozenset({"by", "of", "from", ":", "is", "was", "—"})
_OTHER_BUSINESS = frozenset({"to", "cc", "copied", "for", "attention", "attn"})
_WORD = re.compile(r"\S+")


def approver_in(line: str) -> str:
    """A person's name that is tied to an approval: "approved by X" or "X approved"."""
    for mention in name_mentions(line):
        before = read(line[max(mention.start - _CONTEXT, 0) : mention.start])
        after = read(line[mention.end : mention.end + _CONTEXT])
        if not _works_for_intermediary(before, after) and (
            _follows_approval(before) or _precedes_approval(before, after)
        ):
            return mention.name
    return ""


def _works_for_intermediary(before: Sequence[Word], after: Sequence[Word]) -> bool:
    employer = after[:3] if after and after[0].text in {"of", "at", "from", "(", ","} else ()
    owned = any(word.text == "'s" for word in before[-4:])
    return bool(senses_of([*employer, *(before[-5:] if owned else ())]) & {"intermediary", "them"})


def _follows_approval(before: Sequence[Word]) -> bool:
    for index in reversed(range(max(len(before) - _LONGEST_GAP, 0), len(before))):
        if before[index].means("approve"):
            gap = before[index + 1 :]
            linked = not gap or any(word.text in _LINKS for word in gap)
            return linked and _is_plain(gap) and _is_given(before, index)
    return False


def _precedes_approval(before: Sequence[Word], after: Sequence[Word]) -> bool:
    if before and before[-1].text in _OTHER_BUSINESS:
        return False
    for index, word in enumerate(after[:_LONGEST_GAP]):
        if word.means("approve"):
            following = after[index + 1 : index + 4]
            by_another = any(each.text in {"by", ":"} for each in following[:1])
            wanted = senses_of([*before[-3:], *following]) & {"negation", "blank", "request"}
            return _is_plain(after[:index]) and not by_another and not wanted
    return False


def _is_plain(gap: Sequence[Word]) -> bool:
    """Only a role or a date may stand between a name and its approval."""
    interrupted = any(word.text in _OTHER_BUSINESS or word.text == ";" for word in gap)
    doubtful = {"negation", "blank", "tentative", "request", "reason", "future"}
    return not interrupted and senses_of(gap).isdisjoint(doubtful)


def _is_given(words: Sequence[Word], index: int) -> bool:
    awaited = senses_of(words[max(index - 3, 0) : index]) & {
        "blank",
        "tentative",
        "request",
        "future",
    }
    return not awaited and not is_negated(words, index)


def reason_in(line: str) -> str:
    """What follows "because" or "reason:"; or follows "for" or "as", and states a grievance."""
    weak = ""
    for token in _WORD.finditer(line):
        cue = read(line[max(token.start() - _CONTEXT, 0) : token.end()].rstrip(":,;"))
        if not cue or not cue[-1].means("reason", "weak_reason"):
            continue
        rest = line[token.end() :][: 3 * _CONTEXT].strip(" :-–—.")
        words = read(rest)
        if cue[-1].means("reason"):
            if is_negated(cue, len(cue) - 1) or not _says_something(words):
                return ""
            return re.sub(r"^(?:(?:given|recorded|stated|was|is|being|that|of)\b[ :,]*)+", "", rest)
        if not weak and senses_of(words[:15]) & {"grievance"}:
            weak = rest
    return weak


def _says_something(words: Sequence[Word]) -> bool:
    """ "None given" and "left blank" do not, though "no credit reached the guest" does."""
    phrase = []
    for word in words:
        if word.text in {";", ","} and phrase:
            break
        phrase.append(word)
    senses = senses_of(phrase)
    substance = senses & {"guest", "money", "intermediary", "person", "arrive"} or (
        "grievance" in senses and "blank" not in senses
    )
    return bool(substance) or (
        len(phrase) >= _SHORTEST_REASON and senses.isdisjoint({"negation", "blank"})
    )
