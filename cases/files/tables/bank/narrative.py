"""The text of an MT940 entry (field :86:), in its German, Dutch and free forms.

mt-940's own reading of it knows no Dutch form, runs words together across subfields,
and drops any text that stands before the first label.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from cases.files.text import one_line

# Banks differ on whether the first line's 65 characters include the tag.
_LINE, _TAG = 65, len(":86:")
_SUBFIELD = 27
_GERMAN = re.compile(r"\d{0,3}\?\d\d")
_GERMAN_LABEL = re.compile(r"(EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE|COAM|OAMT|IBAN|BIC|PURP)\+")
_GERMAN_RETURN = re.compile(r"RETOURE|R(?:UE|Ü)CK(?:(?:UE|Ü)BERW|BUCHUNG|LASTSCHR)", re.IGNORECASE)
_DUTCH_LABEL = re.compile(
    r"/(ADDR|BENM|BIC|CNTP|CSID|EREF|IBAN|ID|IREF|ISDT|MARF|NAME|ORDP|PREF|PURP|REMI|RTRN|SVCL"
    r"|TRCD|TRTP|ULT[BCD])(?=/)"
)
_REMITTANCE_KIND = re.compile(r"^(?:USTD/+|STRD/(?:CUR|ISO)?/*)")
_RETURN = re.compile(r"\bRETOURE\b|^Retoure\b")


@dataclass(frozen=True)
class Narrative:
    text: str
    counterparty: str = ""
    end_to_end: str = ""
    returned: bool = False


def rejoined(lines: list[str]) -> str:
    """A full line was cut wherever it ended, even within a word. A short one ended by choice."""
    whole = "".join(lines)
    if _GERMAN.match(whole) or _DUTCH_LABEL.match(whole):
        return whole
    *cut, last = lines
    # Several lines of one length show a bank that wraps at a width of its own.
    even = len(cut) > 1 and len(cut[0]) in (len(cut[1]), len(cut[1]) - _TAG)
    width = len(cut[1]) if even else _LINE
    return (
        "".join(
            line if len(line) >= width or (not place and len(line) == width - _TAG) else f"{line} "
            for place, line in enumerate(cut)
        )
        + last
    )


def read_narrative(text: str) -> Narrative:
    if _GERMAN.match(text):
        return _german(text)
    if _DUTCH_LABEL.match(text):
        return _dutch(text)
    reference = re.search(r"\bEREF[+:] ?(\S+)", text)
    return Narrative(
        one_line(text), "", reference[1] if reference else "", bool(_RETURN.search(text))
    )


def _german(text: str) -> Narrative:
    fields: dict[str, str] = defaultdict(str)
    label = "SVWZ"
    for code, value in re.findall(r"\?(\d\d)((?:(?!\?\d\d).)*)", text):
        ended = len(value) < _SUBFIELD
        value += " " if ended else ""
        if code[0] not in "26":
            fields[code] += value
            continue
        running_on, *labelled = _GERMAN_LABEL.split(value)
        fields[label] += running_on
        for label, part in zip(labelled[::2], labelled[1::2], strict=True):
            fields[label] += part
        if ended:
            label = "SVWZ"
    purpose = one_line(fields["SVWZ"])
    return Narrative(
        text=purpose or one_line(fields["00"]),
        counterparty=one_line(fields["32"] + fields["33"]),
        end_to_end=one_line(fields["EREF"]),
        returned=bool(_GERMAN_RETURN.search(fields["00"]) or _RETURN.search(purpose)),
    )


def _dutch(text: str) -> Narrative:
    _, *labelled = _DUTCH_LABEL.split(text)
    fields: dict[str, str] = {}
    for label, value in zip(labelled[::2], labelled[1::2], strict=True):
        fields.setdefault(label, one_line(value[1:].rstrip("/ ")))
    # ING writes account/BIC/name/city.
    party = fields.get("CNTP", "").split("/")[2:3]
    return Narrative(
        text=_REMITTANCE_KIND.sub("", fields.get("REMI", "")) or fields.get("TRTP", ""),
        counterparty=fields.get("NAME") or "".join(party),
        end_to_end=fields.get("EREF", ""),
        returned="RTRN" in fields or bool(_RETURN.search(text)),
    )
