"""The people whom a text names, so that a search finds a guest who has no field of their own."""

import re

_TITLE = r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Sir|Dame|Herrn?|Frau|Mme|Mlle|Sra?|Sig|Dhr|Mevr|[Gg]uest,?)"
_PARTICLES = r"(?:(?:van|von|der|den|de|da|di|du|la|le|al)\s+){0,2}"
_NAME = r"(?![a-z])[^\W\d_][\w'’-]*"
# A line may end after the title. After a name, the next line is as likely to be another matter.
_PERSON = re.compile(rf"\b{_TITLE}\.?\s+(?=({_PARTICLES}{_NAME}(?: {_PARTICLES}{_NAME}){{0,2}}))")


def people_in(text: str) -> list[str]:
    return [" ".join(name.split()) for name in _PERSON.findall(text)]
