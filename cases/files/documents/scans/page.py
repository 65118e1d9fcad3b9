"""Draw one page, set it upright and read it. This runs in a process of its own."""

import re
from io import BytesIO
from math import sqrt

import py3langid  # type: ignore[import-untyped]
from PIL import ImageOps
from PIL.Image import Image

from cases.files.documents import pdf, pictures
from cases.files.documents.columns import as_text, passages
from cases.files.documents.scans import tesseract
from cases.files.documents.scans.cleaning import on_even_white, skew_of, turned
from cases.files.documents.scans.ocr import ReadPage
from cases.files.formats import Format, outer_format

# In pixels: A4 at 250 dpi, and at 150.
_READ_AT = 6_000_000
_SHOWN_AT = 2_200_000
# Print that is the right way up scores about 90, and print that is not about 35.
_SURELY_UPRIGHT = 70
_LEGIBLE = 50
_MENDS = {
    r"(?<=[^\W\d])-\n(?=[a-zà-ÿ])": "\x02",  # as PDFium marks a hyphen that ended a line
    r"(?<=\d) ?\u201a(?=\d)": ",",  # German has a quotation mark of the same shape
    r"(?m)(?:^|(?<=[.,] ))\|(?= [a-z])": "I",
    r"(?m)^\|\s*|[ \t]+\|$": "",  # the paper's edge, or a table's
}


def read(content: bytes, number: int) -> ReadPage:
    picture = _draw(content, number, _READ_AT)
    grey = on_even_white(picture)
    grey, languages = turned(grey, skew_of(grey)), tesseract.languages()
    turn, found = _read_upright(grey, languages)
    if found.confidence < _LEGIBLE:
        return ReadPage("", _jpeg(picture))
    # Tesseract keeps the first language's reading of a word where it can, and so drops accents.
    if (language := _language_of(found, languages)) != languages[0]:
        found = tesseract.recognise(_bitmap(turned(grey, turn)), [language, languages[0]])
    text = as_text(passages(found.words))
    for misread, meant in _MENDS.items():
        text = re.sub(misread, meant, text)
    return ReadPage(text, _jpeg(turned(picture, turn)))


def show(content: bytes, number: int) -> ReadPage:
    """For a page that its scanner has read."""
    return ReadPage("", _jpeg(_draw(content, number, _SHOWN_AT)))


def _draw(content: bytes, number: int, pixels: int) -> Image:
    draw = pdf.draw if outer_format(content) is Format.PDF else pictures.draw
    return draw(content, number, pixels)


def _read_upright(grey: Image, languages: list[str]) -> tuple[int, tesseract.Recognised]:
    """Tesseract's guess at which way is up can be wrong, so a poor reading tries the others."""
    guess, tried = -tesseract.turn_needed(_bitmap(grey)), {}
    for turn in (guess, guess + 180, guess + 90, guess + 270):
        tried[turn] = tesseract.recognise(_bitmap(turned(grey, turn)), languages)
        if tried[turn].confidence >= _SURELY_UPRIGHT or not tried[guess].words:
            break
    return max(tried.items(), key=lambda each: each[1].confidence)


def _language_of(found: tesseract.Recognised, among: list[str]) -> str:
    py3langid.set_languages(among)
    return str(py3langid.classify(" ".join(word.text for word in found.words))[0])


def _bitmap(grey: Image) -> bytes:
    """Tesseract is never given the user's own file."""
    grey.save(saved := BytesIO(), "PPM")
    return saved.getvalue()


def _jpeg(picture: Image) -> bytes:
    shrunk = min(sqrt(_SHOWN_AT / (picture.width * picture.height)), 1)
    picture = ImageOps.scale(picture.convert("RGB"), shrunk)
    picture.save(saved := BytesIO(), "JPEG", quality=70)
    return saved.getvalue()
