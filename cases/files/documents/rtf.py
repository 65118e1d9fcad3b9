"""A mail's RTF body as HTML, which is often what Outlook has wrapped in it ([MS-OXRTFEX]).

The libraries that extract RTF's text read what is struck out, deleted or hidden.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby

from cases.files.documents.content import RAISED
from cases.files.text import windows_charset

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_PICTURE_SIZE = re.compile(rb"\\picwgoal(\d{1,7})\s*\\pichgoal(\d{1,7})")
_TWIPS_IN_A_PIXEL = 15
_CHARACTERS = {
    **dict.fromkeys(("super", "up"), RAISED),
    **dict.fromkeys(("par", "line", "row", "nestrow", "sect", "page", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("~", "enspace", "emspace"), " "),
    **{"_": "-", "endash": "\N{EN DASH}", "emdash": "—", "bullet": "•"},
    **{"lquote": "\N{LEFT SINGLE QUOTATION MARK}", "rquote": "\N{RIGHT SINGLE QUOTATION MARK}"},
    **{"ldblquote": "“", "rdblquote": "”"},
}
_NOT_TEXT = {
    *("*", "fonttbl", "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst"),
    *("annotation", "nonesttables", "shprslt", "xe", "tc"),
}
_ERASURES = ("strike", "striked", "deleted", "v")
# A font's character set, and its Windows code page.
_CODE_PAGES = {
    **{128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{0: 1252, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}


@dataclass(frozen=True)
class _Format:
    is_text: bool = True
    is_rtf_only: bool = False  # stands in for wrapped HTML, for programs that cannot unwrap it
    erasures: frozenset[str] = frozenset()
    font: int | None = None
    stand_ins: int = 1  # how many characters follow a Unicode one, for programs without Unicode


class _Fonts:
    def __init__(self) -> None:
        self._pages: dict[int | None, int] = {}
        self._default_page = 1252
        self._default_font: int | None = None

    def note(self, word: str, number: int, font: int | None) -> None:
        if word == "ansicpg":
            self._default_page = number
        elif word == "deff":
            self._default_font = number
        elif number in _CODE_PAGES:
            self._pages[font] = _CODE_PAGES[number]

    def charset(self, font: int | None) -> str:
        font = self._default_font if font is None else font
        return windows_charset(self._pages.get(font, self._default_page))


def as_html(rtf: bytes) -> str:
    stretches = (
        (is_erased, _joined(pieces))
        for is_erased, pieces in groupby(_pieces(rtf), key=lambda piece: piece[0])
    )
    if b"\\fromhtml" in rtf[:200]:
        return "".join(text for _, text in stretches)
    marked = (f"<del>{escape(text)}</del>" if gone else escape(text) for gone, text in stretches)
    pictures = (
        f"<img width={int(width) // _TWIPS_IN_A_PIXEL} height={int(height) // _TWIPS_IN_A_PIXEL}>"
        for width, height in _PICTURE_SIZE.findall(rtf)
    )
    return f"<pre>{''.join(marked)}</pre>{''.join(pictures)}"


def _joined(pieces: Iterator[tuple[bool, str, bytes]]) -> str:
    """One character's bytes may come in several pieces."""
    return "".join(
        b"".join(data for _, _, data in same).decode(charset, errors="replace")
        for charset, same in groupby(pieces, key=lambda piece: piece[1])
    )


def _pieces(rtf: bytes) -> Iterator[tuple[bool, str, bytes]]:
    """Whether each piece of text is erased, its charset and its bytes."""
    now, outer = _Format(), list[_Format]()
    fonts, position, to_skip = _Fonts(), 0, 0
    while token := _TOKEN.search(rtf, position):
        position = token.end()
        word = (token["word"] or token["symbol"] or b"").decode("latin-1")
        number = int(token["number"] or 1)
        charset, data = "utf-16-le", b""
        if token["brace"] == b"{":
            outer.append(now)
        elif token["brace"]:
            now, to_skip = outer.pop() if outer else now, 0
        elif not word or word in "\\{}":
            data = token["text"] or token["symbol"] or bytes.fromhex(token["byte"].decode())
            data, to_skip = data[to_skip:], max(0, to_skip - len(data))
            charset = fonts.charset(now.font)
        elif word == "u":
            data, to_skip = (number % 2**16).to_bytes(2, "little"), now.stand_ins
        elif word in _CHARACTERS and number:
            data = _CHARACTERS[word].encode(charset)
        elif word == "bin":
            position += max(0, number)
        elif word in ("ansicpg", "deff", "fcharset"):
            fonts.note(word, number, now.font)
        else:
            now = _formatted(now, word, number, outer[-1] if outer else now)
        if data and now.is_text and not now.is_rtf_only:
            yield bool(now.erasures), charset, data


def _formatted(now: _Format, word: str, number: int, outer: _Format) -> _Format:
    if word in _NOT_TEXT:
        return replace(now, is_text=False)
    if word in _ERASURES:
        return replace(now, erasures=now.erasures | {word} if number else now.erasures - {word})
    match word:
        case "htmltag":
            return replace(now, is_text=True, is_rtf_only=False)
        case "shpinst":
            return replace(now, is_text=outer.is_text)
        case "sp":  # a shape's settings, beside its text
            return replace(now, is_text=False)
        case "htmlrtf":
            return replace(now, is_rtf_only=bool(number))
        case "plain":
            return replace(now, erasures=frozenset(), font=None)
        case "f":
            return replace(now, font=number)
        case "uc":
            return replace(now, stand_ins=max(0, number))
    return now
