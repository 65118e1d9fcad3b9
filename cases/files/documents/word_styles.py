"""What a Word document's styles say of its text: whether it stands, and how it is numbered."""

from collections.abc import Iterator
from functools import cache
from typing import Any

Element = Any  # lxml ships no types

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = ("0", "false", "off")
_STRUCK = ("strike", "dstrike")
_HIDDEN = ("vanish",)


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

    def _is_on(self, name: str, run_format: Element | None, paragraph_style: str | None) -> bool:
        if direct := value(run_format, name):
            return direct not in OFF
        styles = (value(run_format, "rStyle"), paragraph_style)
        said = [each not in OFF for style in styles if (each := self.setting(style, "rPr", name))]
        if not said:
            return (value(self._defaults, "rPr", name) or "off") not in OFF
        # All but the double strike are toggles: set by both styles, they cancel out.
        return said[0] if name == "dstrike" else sum(said) == 1
