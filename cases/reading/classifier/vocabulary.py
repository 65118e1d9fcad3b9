"""Named word lists, and a sentence as the run of listed words and phrases that it holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise, product

from cases.assets import fixture

_TOKEN = re.compile(r"\d+(?:[.,/:-]\d+)*(?:st|nd|rd|th)?|'s\b|[^\W\d_]+|[,;:?()%$£€—]")
_CONTRACTION = re.compile(r"\b(?:can't|cannot|won't|shan't)|n't\b|'(?:ll|re|ve|d|m)\b")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_LIST = 8
_ENGLISH = fixture("classifier/english.toml")


@lru_cache(maxsize=256)
def words_of(text: str) -> tuple[str, ...]:
    """Words and punctuation with no capital, accent or contraction, and every figure as "0"."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'")
    if "'" in plain or "cannot" in plain:
        plain = _CONTRACTION.sub(lambda short: _ENGLISH["contractions"][short[0]], plain)
    return tuple(["0" if token[0].isdigit() else token for token in _TOKEN.findall(plain)])


@dataclass(frozen=True, slots=True)
class Word:
    """A word or a listed phrase, with the names of the lists that hold it."""

    text: str
    senses: frozenset[str] = frozenset()

    def means(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)


def senses_of(words: Iterable[Word]) -> frozenset[str]:
    return frozenset().union(*[word.senses for word in words])


class Vocabulary:
    """Lists are comma-separated. A "+" after a word adds its other forms, and "|" means "or"."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        senses: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for sense, entries in lists.items():
            for entry in filter(str.strip, entries.split(",")):
                for phrase in product(*map(_forms, entry.split())):
                    senses[words_of(" ".join(phrase))].add(sense)
        self._phrases = {key: Word(" ".join(key), frozenset(senses[key])) for key in senses}
        self._openings = {key[:length] for key in senses for length in range(2, len(key) + 1)}
        self._word = lru_cache(maxsize=20_000)(self._look_up)
        # Several readers look at each sentence in turn.
        self.read = lru_cache(maxsize=256)(self._read)

    def senses_in(self, text: str) -> frozenset[str]:
        return senses_of(self.read(text))

    def _read(self, text: str) -> tuple[Word, ...]:
        tokens = words_of(text)
        words = list(map(self._word, tokens))
        starts = [at for at, pair in enumerate(pairwise(tokens)) if pair in self._openings]
        read: list[Word] = []
        taken = 0
        for start in starts:
            if start >= taken and (end := self._end_of_phrase(tokens, start)):
                read += [*words[taken:start], self._phrases[tokens[start:end]]]
                taken = end
        read += words[taken:]
        if "or" in tokens and "," in tokens:
            return tuple(word for at, word in enumerate(read) if not _parts_a_list(read, at))
        return tuple(read)

    def _look_up(self, token: str) -> Word:
        return self._phrases.get((token,)) or Word(token)

    def _end_of_phrase(self, tokens: tuple[str, ...], start: int) -> int | None:
        """Where the longest listed phrase that starts here ends."""
        longest = None
        for end in range(start + 2, len(tokens) + 1):
            if tokens[start:end] not in self._openings:
                break
            if tokens[start:end] in self._phrases:
                longest = end
        return longest


@cache
def vocabulary(*names: str) -> Vocabulary:
    """The lists of the named files under `vocabularies/`, together."""
    lists: dict[str, str] = {}
    for name in names:
        lists |= fixture(f"classifier/vocabularies/{name}.toml")
    return Vocabulary(lists)


def _parts_a_list(words: list[Word], at: int) -> bool:
    """The comma in "not refund, rebate or credit" ends no clause, so "not" must reach past it."""
    if at == 0 or words[at].text != ",":
        return False
    ahead = words[at + 1 : at + 1 + _LONGEST_LIST]
    texts = [word.text for word in ahead]
    if "or" not in texts:
        return False
    end = texts.index("or")
    items = ahead[: end + 2]
    is_a_list = all(text == "," for text in texts[1:end:2])
    is_denied = at > 1 and words[at - 2].text == "no"
    return is_a_list and (is_denied or words[at - 1].means(*senses_of(items)))


def _forms(word: str) -> list[str]:
    """Some forms are not English, which does no harm: they never turn up."""
    if "|" in word:
        return [form for choice in word.split("|") for form in _forms(choice)]
    if not word.endswith("+"):
        return [word]
    base = word.removesuffix("+")
    stems = [base.removesuffix("e"), base + base[-1], re.sub("y$", "i", base)]
    regular = (stem + end for stem in stems for end in ("es", "ed", "ing"))
    return [base, f"{base}s", *regular, *_ENGLISH["irregular_verbs"].get(base, "").split()]
