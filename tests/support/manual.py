"""The commands that the README and the manual show in their shell blocks."""

import re
import shlex
from dataclasses import dataclass
from itertools import dropwhile, groupby, takewhile

from tests.support.install import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
_HERE_DOCUMENT = re.compile(r"<<-?'?(\w+)'?(.*?)\n *\1$", re.M | re.S)
_WRAPPER = re.compile(r"^ *(\w+)\(\) *\{.*\brefunddesk \"\$@\".*$", re.M)
_SETTING = re.compile(r"([A-Z][A-Z_]*)=")
_SEPARATORS = {"&&", "||", ";", "|"}


@dataclass(frozen=True)
class Shown:
    """`words` is empty on a line that only sets something. Its redirections are left out."""

    line: str
    words: list[str]
    settings: list[str]


def blocks(text, *languages):
    return [(language, body) for language, body in _BLOCK.findall(text) if language in languages]


def commands(text):
    """A shell function that passes its arguments to `refunddesk` counts as that command."""
    wrappers = _WRAPPER.findall(text)
    for language, body in blocks(text, "sh", "bash", "shell", "console"):
        script = _HERE_DOCUMENT.sub(r"\2", _WRAPPER.sub("", body)).replace("\\\n", " ")
        for line in map(str.strip, script.splitlines()):
            if language != "console" or line.startswith("$ "):
                yield from _commands_in(line.removeprefix("$ "), wrappers)


def _commands_in(line, wrappers):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    for is_separator, group in groupby(lexer, _SEPARATORS.__contains__):
        if is_separator:
            continue
        tokens = list(takewhile(lambda word: word not in (">", ">>", "<"), group))
        words = list(dropwhile(_SETTING.match, tokens))
        if words:
            words[0] = "refunddesk" if words[0] in wrappers else words[0].rpartition("/")[2]
        yield Shown(line, words, [found[1] for found in map(_SETTING.match, tokens) if found])
