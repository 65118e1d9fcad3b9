"""What a Word document's styles say of its text: whether it stands, and how it is numbered."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from cases.files.documents.unseen import is_white

Element = Any  # lxml ships no types

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = ("0", "false", "off")
_STRUCK = ("strike", "dstrike")
_HIDDEN = ("vanish",)
_SETTINGS = tuple(W + name for name in ("rPr", "pPr", "tcPr", "tblPr", "background"))
_LOWEST_SUPERSCRIPT = 4
_COLOUR = re.compile("[0-9A-Fa-f]{6}")


def child(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        if parent is None:
            break
        parent = next(parent.iterchildren(W + name), None)
    return parent


def value(parent: Element | None, *path: str) -> str | None:
    """None if the setting is absent. A switch that is present without a value is on."""
    setting = child(parent, *path)
    return None if setting is None else str(setting.get(W + "val", "on"))


def _is_white(colour: str) -> bool:
    return bool(_COLOUR.fullmatch(colour)) and is_white(bytes.fromhex(colour))


def _has_a_ground(settings: Element) -> bool:
    colours = [
        *(each.get(W + "fill", "auto") for each in settings.iter(W + "shd")),
        *(value(each) for each in settings.iter(W + "shd", W + "highlight")),
        *(each.get(W + "color", "auto") for each in settings.iter(W + "background")),
    ]
    plain = ("auto", "clear", "nil", "none", "white")
    return any(each not in plain and not _is_white(each or "") for each in colours)


class Styles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall(W + "style")
        self._by_id = {style.get(W + "styleId"): style for style in styles}
        self._defaults = child(part, "docDefaults", "rPrDefault")
        self.normal = next(
            (
                style.get(W + "styleId")
                for style in styles
                if style.get(W + "type") == "paragraph" and style.get(W + "default", "0") not in OFF
            ),
            None,
        )
        self.setting = cache(self._setting)

    def is_struck(self, run_format: Element | None, paragraph_style: str | None) -> bool:
        return any(self._is_on(name, run_format, paragraph_style) for name in _STRUCK)

    def is_hidden(self, run_format: Element | None, paragraph_style: str | None) -> bool:
        return any(self._is_on(name, run_format, paragraph_style) for name in _HIDDEN)

    def is_raised(self, run_format: Element | None, paragraph_style: str | None) -> bool:
        """LibreOffice gives a superscript a height, in half points."""
        height = self._of_run("position", run_format, paragraph_style) or "0"
        is_lifted = height.isdecimal() and int(height) >= _LOWEST_SUPERSCRIPT
        return is_lifted or self._of_run("vertAlign", run_format, paragraph_style) == "superscript"

    def is_white_on_white(self, run: Element, paragraph_style: str | None) -> bool:
        """A text box, or a style that shades anything, is taken to have a colour of its own."""
        if not _is_white(self._of_run("color", child(run, "rPr"), paragraph_style) or ""):
            return False
        for holder in (run, *run.iterancestors()):
            if holder.tag == W + "txbxContent":
                return False
            for settings in holder.iterchildren(*_SETTINGS):
                named = (value(settings, name) for name in ("rStyle", "pStyle", "tblStyle"))
                styles = (self._by_id[each] for name in named for each in self.lineage(name))
                if any(map(_has_a_ground, (settings, *styles))):
                    return False
        return True

    def lineage(self, style_id: str | None) -> Iterator[str]:
        """A style and those that it is based on, nearest first."""
        seen = set()
        while style_id and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield style_id
            style_id = value(self._by_id[style_id], "basedOn")

    def _setting(self, style_id: str | None, *path: str) -> str | None:
        values = (value(self._by_id[each], *path) for each in self.lineage(style_id))
        return next(filter(None, values), None)

    def _of_run(self, name: str, form: Element | None, paragraph_style: str | None) -> str | None:
        return (
            value(form, name)
            or self.setting(value(form, "rStyle"), "rPr", name)
            or self.setting(paragraph_style, "rPr", name)
        )

    def _is_on(self, name: str, run_format: Element | None, paragraph_style: str | None) -> bool:
        if direct := value(run_format, name):
            return direct not in OFF
        styles = (value(run_format, "rStyle"), paragraph_style)
        said = [each not in OFF for style in styles if (each := self.setting(style, "rPr", name))]
        if not said:
            return (value(self._defaults, "rPr", name) or "off") not in OFF
        # All but the double strike are toggles: set by both styles, they cancel out.
        return said[0] if name == "dstrike" else sum(said) == 1
