"""Telling a person's name from a role, a team, a company or a machine."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TITLES = _words("""
    mr mrs ms miss mx dr prof sir dame fr rev mme mlle herr frau sr sra srta shri sri smt mag ing
    dott lic engr capt col maj
""")
_PARTICLES = _words("al bin binti da das de del della den der di dos du el la le ní ó ten van von")
_ROLES = _words("""
    accountant acting admin administrator agent analyst approver assistant associate auditor
    authoriser authorizer bookkeeper boss cashier ceo cfo chair chairman chief clerk colleague
    comptroller concierge controller coo coordinator counsel deputy director dof duty employee exec
    executive fc fd fom general gm agm guest head hotelier junior lead leader manager manageress
    managing member mgr officer operator owner partner president proprietor receptionist
    representative secretary senior signatory solicitor specialist supervisor treasurer user vice vp
""")
_TEAMS = _words("""
    accounting accounts administration ap ar assurance audit back billing board business cash
    central centre center collection collections commercial committee compliance control corporate
    credit customer debt department dept desk dispute disputes distribution division escalation
    escalations finance financial front group hq ledger legal management night office operations ops
    panel payable payables payment payments receivable receivables reception recoveries recovery
    refund refunds regional relations reservations revenue risk rooms sales service services shared
    shift staff support team treasury unit
""")
_COMPANIES = _words("""
    agency bank booking bookings breaks co com company corp gmbh holidays hotel hotels inc inn
    intermediary journeys limited llc llp lodge ltd ota partners plc property resort suites tours
    travel trips vacations voyages
""")
_MACHINES = _words("""
    account ai approval auto automated automatic automation batch bot chaser default dunning engine
    job mailbox model module pms policy portal process program robot routine rule scheduled
    scheduler script software standard system tool workflow
""")
_PLACEHOLDERS = _words("""
    anonymous applicable awaiting blank given illegible missing n/a name nil no nobody none not
    pending recorded required someone somebody stated tba tbc tbd unassigned unknown unnamed
""")
# Words that take a capital only because they open a sentence or label a field.
_OPENERS = _words("""
    a after also an and approved as at authorised authorized basis because both but by claim demand
    for formal from grounds he her his i if in it its later left letter note of ok on our per
    raised re reason see sent she signed since that the their then they this to today we when with
    yesterday
""")
_CALENDAR = _words("""
    monday tuesday wednesday thursday friday saturday sunday january february march july september
    october november december feb mar apr jul aug sep sept oct nov dec
""")
_NEVER_IN_A_NAME = _ROLES | _TEAMS | _PLACEHOLDERS | _OPENERS | _CALENDAR
_MAKES_A_THING = _COMPANIES | _MACHINES
_LONGEST_NAME = 6

_TOKEN = re.compile(
    rf"(?i:\b(?:{'|'.join(sorted(_TITLES))})\.)|\b[^\W\d_]\.|\w+(?:(?:-|['’](?!s\b))\w+)*|\S"
)


@dataclass(frozen=True, slots=True)
class NameMention:
    name: str
    start: int
    end: int


def names_in(text: str) -> list[str]:
    """A name has two parts or more: a lone capitalised word could as well be a team or a firm."""
    return [mention.name for mention in name_mentions(" ".join(text.split()))]


def name_mentions(line: str) -> Iterator[NameMention]:
    for could_be_name, tokens in groupby(_TOKEN.finditer(line), key=_could_be_in_a_name):
        run = list(tokens)
        if could_be_name and not _is_a_thing(run):
            yield from _names_among(line, run)


def without_firm(line: str, names: Sequence[str]) -> str:
    """The line with "Agent" for the intermediary, so that no reading hangs on its name."""
    pattern = _firm_pattern(tuple(names))
    return pattern.sub("Agent", line) if pattern else line


@lru_cache(maxsize=64)
def _firm_pattern(names: tuple[str, ...]) -> re.Pattern[str] | None:
    """A firm goes by its whole name, or by as many of its first words as are distinctive."""
    spelt = [re.sub(r"\.[a-z]+\b", "", name).removeprefix("The ").split() for name in names]
    openings = {" ".join(words[:length]) for words in spelt for length in range(1, len(words) + 1)}
    common = _NEVER_IN_A_NAME | _MAKES_A_THING | _TITLES | {"first", "st"}
    usable = sorted(
        (each for each in openings if each.lower() not in common), key=len, reverse=True
    )
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, usable))})(?!\w)") if usable else None


def _could_be_in_a_name(token: re.Match[str]) -> bool:
    word = token[0]
    return word in _PARTICLES or (word[0].isupper() and not any(map(str.isdigit, word)))


def _is_a_thing(run: list[re.Match[str]]) -> bool:
    """The last word decides: "Harbour Lights Travel", but "Hotel Manager Ada Byrne"."""
    last = run[-1][0].lower().rpartition("-")[2]
    return last in _MAKES_A_THING or last in _TEAMS


def _names_among(line: str, run: list[re.Match[str]]) -> Iterator[NameMention]:
    for common, tokens in groupby(run, key=_is_common_word):
        parts = list(tokens)
        capitalised = [part[0] for part in parts if part[0] not in _PARTICLES]
        spelt_out = [word for word in capitalised if len(word.rstrip(".")) > 1]
        if not common and 2 <= len(capitalised) <= _LONGEST_NAME and spelt_out:
            start, end = parts[0].start(), parts[-1].end()
            yield NameMention(line[start:end], start, end)


def _is_common_word(token: re.Match[str]) -> bool:
    word = token[0].lower().rpartition("-")[2]
    return word in _NEVER_IN_A_NAME or word in _MAKES_A_THING
