"""What a page shows that is not in its text: pictures, frames and what its forms hold."""

import re
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

from cases.files.documents.css import Element
from cases.files.documents.pictures import size_of
from cases.files.documents.unseen import PIXELS_IN_A_POINT, is_ornament

_OBJECTS = ("img", "iframe", "frame", "object", "embed", "canvas")
_PIXELS_IN = {"": 1, "px": 1, "pt": PIXELS_IN_A_POINT, "in": 96, "cm": 96 / 2.54, "%": 8}
_LENGTH = rf"\s*(\d{{1,6}}(?:\.\d+)?)({'|'.join(_PIXELS_IN)})\s*(?:;|$)"
# Stands for the side that a page leaves to the browser.
_USUAL_SIDE = 100
_NAMED_AN_ORNAMENT = re.compile("logo|icon|signature|spacer", re.IGNORECASE)
_NO_VALUE_SHOWN = ("hidden", "password", "submit", "reset", "button", "image", "file")


def has_unread_picture(tree: Element) -> bool:
    """One that is a part of the page's mail is not counted: it becomes an attachment."""
    return any(
        _content_id(each) is None and not _is_ornament(each) for each in tree.iter(*_OBJECTS)
    )


def shown_small(tree: Element) -> frozenset[str]:
    """The content IDs of the mail's pictures that it shows no larger than a logo."""
    return frozenset(
        name for each in tree.iter("img") if (name := _content_id(each)) and _is_ornament(each)
    )


def write_out_forms(tree: Element) -> None:
    for field in list(tree.iter("input", "select")):
        kind = field.get("type", "text").lower()
        if field.tag == "select":
            options = list(field.iter("option"))
            chosen = [each for each in options if "selected" in each.attrib] or options[:1]
            value = ", ".join(each.text_content() for each in chosen)
        elif kind in ("checkbox", "radio"):
            value = "☒" if "checked" in field.attrib else "☐"
        else:
            value = "" if kind in _NO_VALUE_SHOWN else field.get("value", "")
        field.clear(keep_tail=True)
        field.tag, field.text = "span", f" {' '.join(value.split())} "


def _content_id(picture: Element) -> str | None:
    scheme, _, name = picture.get("src", "").partition(":")
    return unquote(name) if scheme.lower() == "cid" else None


def _is_ornament(picture: Element) -> bool:
    width, height = _side(picture, "width"), _side(picture, "height")
    if width is not None or height is not None:
        return is_ornament(*(_USUAL_SIDE if side is None else side for side in (width, height)))
    address, _, content = picture.get("src", "").partition(";base64,")
    with suppress(ValueError):
        if content and (size := size_of(b64decode(content))):
            return is_ornament(*size)
    return bool(_NAMED_AN_ORNAMENT.search(f"{address} {picture.get('alt', '')}"))


def _side(picture: Element, name: str) -> float | None:
    found = re.search(rf"(?:^|;){name}:{_LENGTH}", picture.get("style", "")) or re.match(
        _LENGTH, picture.get(name, "")
    )
    return float(found[1]) * _PIXELS_IN[found[2]] if found else None
