# mypy: disable-error-code="import-untyped"
"""Take out of a page what its tags and styles strike out or hide."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import css_inline
import tinycss2
from tinycss2.color3 import RGBA, parse_color

from cases.files.documents.unseen import is_white

Element = Any  # lxml ships no types

_DECIDING = {
    *("display", "visibility", "opacity", "color", "font", "font-size", "white-space"),
    *("text-decoration", "text-decoration-line", "overflow", "height", "max-height", "max-width"),
    *("background", "background-color", "background-image"),
}
_STRUCK_TAGS = ("del", "s", "strike")
_ANY_SCREEN = re.compile(r"(?:^|,)\s*(?:only\s+)?(?:screen|all)\s*(?:,|$)", re.IGNORECASE)
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]+|%)?(?:/.*)?")
_NO_GROUND = ("", "none", "transparent", "inherit", "initial")
# Mail layouts pad with white dots and dashes.
_LEGIBLE = re.compile(r"[^\W_]")
_RELATIVE = re.compile(r"inherit|unset|larger|smaller|[\d.]+(?:em|ex|%)")


def inlined(markup: str, tree: Element) -> str:
    """The page with its style sheets written into its tags. Nothing is fetched."""
    sheets = (each for each in tree.iter("style") if _ANY_SCREEN.search(each.get("media") or "all"))
    rules = (rule for sheet in sheets for rule in _rules(sheet.text or ""))
    return css_inline.inline(
        markup, inline_style_tags=False, load_remote_stylesheets=False, extra_css="".join(rules)
    )


def erase_what_does_not_stand(tree: Element) -> bool:
    """Says whether there was any such text."""
    erased = False
    waiting: list[tuple[Element, frozenset[str]]] = [(tree, frozenset())]
    while waiting:
        element, inherited = waiting.pop()
        style = _style(element.get("style", ""))
        is_hidden = _is_hidden(element, style)
        if is_hidden or _is_struck(element, style):
            erased |= bool(element.text_content().strip())
            element.clear(keep_tail=True)
            if is_hidden:
                element.set("style", "display:none")
            continue
        if style.get("display", "inline") not in ("block", "inline", "inline-block"):
            # inscriptis would run a flex box or a list item into its neighbours.
            del style["display"]
        if style:
            element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
        else:
            element.attrib.pop("style", None)
        if veils := _veils(element, style, inherited):
            erased |= any(text.strip() for text in element.xpath("text()"))
            _blank(element)
        waiting += [(each, veils) for each in element.iterchildren("*")]
    return erased


def erase_white_on_white(tree: Element) -> bool:
    """Says whether there was any such text. The styles must have been through the above."""
    erased = False
    waiting = [(tree, False, True)]
    while waiting:
        element, is_in_white, is_on_white = waiting.pop()
        style = _style(element.get("style", ""))
        if (colour := style.get("color") or element.get("color", "inherit")) != "inherit":
            is_in_white = _is_white(colour)
        elif element.tag == "a":
            is_in_white = False
        grounds = [value for name, value in style.items() if name.startswith("background")]
        grounds = grounds or element.xpath("@bgcolor | @background | @fillcolor")
        if grounds := [each for each in grounds if each not in _NO_GROUND]:
            is_on_white = all(map(_is_white, grounds))
        if is_in_white and is_on_white:
            erased |= any(_LEGIBLE.search(text) for text in element.xpath("text()"))
            _blank(element)
        waiting += [(each, is_in_white, is_on_white) for each in element.iterchildren("*")]
    return erased


def _is_white(colour: str) -> bool:
    parsed = parse_color(colour)
    return isinstance(parsed, RGBA) and is_white([255 * each for each in parsed[:3]])


def _blank(element: Element) -> None:
    """Its own text, and not its children's."""
    element.text = " "
    for each in element:
        each.tail = each.tail and " "


def _rules(sheet: Any) -> Iterator[str]:
    """Those that hold on every screen, and only for what decides whether text stands."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            deciding = [
                each for each in _declarations(rule.content) if each.lower_name in _DECIDING
            ]
            if deciding:
                yield f"{tinycss2.serialize(rule.prelude)}{{{tinycss2.serialize(deciding)}}}"
        elif (
            rule.type == "at-rule"
            and rule.lower_at_keyword == "media"
            and _ANY_SCREEN.search(tinycss2.serialize(rule.prelude))
        ):
            yield from _rules(rule.content or "")


def _declarations(block: Any) -> Iterable[Any]:
    return (each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration")


def _style(attribute: str) -> dict[str, str]:
    declarations = sorted(_declarations(attribute), key=lambda each: each.important)
    return {
        each.lower_name: tinycss2.serialize(
            token for token in each.value if token.type != "comment"
        )
        .strip()
        .lower()
        for each in declarations
    }


def _is_struck(element: Element, style: dict[str, str]) -> bool:
    line = style.get("text-decoration-line") or style.get("text-decoration", "")
    return element.tag in _STRUCK_TAGS or "line-through" in line


def _is_hidden(element: Element, style: dict[str, str]) -> bool:
    def is_zero(*names: str) -> bool:
        return any(_ZERO.fullmatch(style.get(name, "")) for name in names)

    is_closed = element.tag == "dialog" and "open" not in element.attrib
    by_default = is_closed or element.tag == "template" or "hidden" in element.attrib
    return (
        style.get("display", "none" if by_default else "") == "none"
        or is_zero("opacity")
        or (style.get("overflow") == "hidden" and is_zero("height", "max-height", "max-width"))
    )


def _veils(element: Element, style: dict[str, str], inherited: frozenset[str]) -> frozenset[str]:
    """The ways of hiding that a child can undo. Mail layouts often set a size of 0 on a frame."""
    veils = dict.fromkeys(inherited, True)
    if element.tag == "table" or "size" in element.attrib:
        veils["size"] = False
    if (size := style.get("font-size")) and (
        _ZERO.fullmatch(size) or not _RELATIVE.fullmatch(size)
    ):
        veils["size"] = bool(_ZERO.fullmatch(size))
    elif (font := style.get("font", "inherit")) != "inherit":
        veils["size"] = any(map(_ZERO.fullmatch, font.split()))
    if (visibility := style.get("visibility", "inherit")) != "inherit":
        veils["visibility"] = visibility in ("hidden", "collapse")
    if (colour := style.get("color", "inherit")) != "inherit":
        veils["colour"] = colour == "transparent"
    return frozenset(name for name, applies in veils.items() if applies)
