# mypy: disable-error-code="import-untyped"
"""The text that a browser would show for some HTML."""

import re

from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml import html

from cases.files import limits
from cases.files.documents.content import DocumentText, checked_text
from cases.files.errors import Unreadable
from cases.files.text import decode

_CHARSET = re.compile(rb"""<meta[^>]+charset=["']?([\w-]+)""", re.IGNORECASE)


def read(content: bytes) -> DocumentText:
    check_tags(content)
    label = declared[1].decode() if (declared := _CHARSET.search(content, 0, 4096)) else ""
    return DocumentText(checked_text(visible_text(decode(content, label))))


def check_tags(markup: bytes) -> None:
    if markup.count(b"<") > limits.MAX_HTML_TAGS:
        raise Unreadable(
            f"The page has more than {limits.MAX_HTML_TAGS:,} HTML tags. "
            "Print the part that matters to PDF and upload that."
        )


def visible_text(markup: str, *, mark_quotes: bool = False) -> str:
    """With `mark_quotes`, quoted lines begin with ">", as they do in a plain-text mail."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = html.etree.fromstring(markup.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        # The parser gave up part-way, and the rest would be lost without a word.
        raise Unreadable("The page's HTML is too tangled to read. Print it to PDF and upload that.")
    if tree is None:
        return ""
    rules = {"blockquote": ["quote"]} if mark_quotes else None
    page = Inscriptis(tree, ParserConfig(css=CSS_PROFILES["strict"], annotation_rules=rules))
    text = page.get_text()
    quotes = [(quote.start, quote.end) for quote in page.get_annotations()]

    def tidy(line: re.Match[str]) -> str:
        quoted = any(start < line.end() and line.start() < end for start, end in quotes)
        return ("> " if quoted else "") + line[0].rstrip()

    return re.sub(r".+", tidy, text)
