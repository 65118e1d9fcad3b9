"""Put a row's cells back under their columns, after separators in its texts have split them."""

import re
from collections.abc import Sequence

# Cells are matched as one string, parted by a character that no stored text holds.
_GAP = "\x1f"
_ANY = r"[^\x1f]*"
_DATE = r"\d{1,4}[-./ ]\w{1,9}\.?[-./ ]\d{1,4}(?: [\d:]+)?"
AMOUNT = r"(?:[-−(]?[\d.,]*\d[-)]?)?"
_WORD = rf"(?=[^\x1f]*[^\W\d]){_ANY}"
_AFTER_PUNCTUATION = rf"[ \d]{_ANY}"

_SHAPES = {
    "EXP_DATE": r"(?:[\dXx*][^\x1f]*)?",
    "RECEIPT_NO": r"(?:[^\x1f]*\d)?",
    "TARGET_RESORT": r"[A-Z0-9_-]*",
    "BUSINESS_FORMAT_DATE": _DATE,
    "BUSINESS_TIME": r"\d\d?[:.]\d\d[^\x1f]*",
    "BUSINESS_DATE": _DATE,
    "TRX_NO": r"\d{4,}|\d[.,]\d+E\+\d+",
    "ROOM": r"(?:\w[\w -]*)?",
    "CURRENCY1": r"(?:[A-Z]{3})?",
    "TRX_CODE": r"\d+",
    "CASHIER_ID": r"\d*",
    "INSERT_DATE": _DATE,
}
# For each column of free text: what can follow a separator within it, and how many times.
_RUNS_ON = {
    "FIRST": (_WORD, 3),
    "SECOND": (_WORD, 3),
    "THIRD": (_WORD, 3),
    "GUEST_FULL_NAME": (_ANY, 6),
    "TRX_DESC": (_AFTER_PUNCTUATION, 3),
    "REFERENCE": (_ANY, 40),
    "CREDIT_CARD_SUPPLEMENT": (rf" {_ANY}", 3),
    "REMARK": (_ANY, 40),
    "CASHIER_NAME": (_WORD, 6),
    "CASH_ID_USER_NAME": (_WORD, 3),
}
_LANDMARKS = ("BUSINESS_DATE", "CASHIER_DEBIT", "CASHIER_CREDIT", "INSERT_DATE")


class Realigner:
    def __init__(self, columns: Sequence[str], separator: str) -> None:
        self.columns, self.separator = columns, separator
        self.shortest, self.longest = _pattern(columns, "?"), _pattern(columns, "")
        self.landmarks = [
            (position, re.compile(_shape(name) + ("|" if name == "INSERT_DATE" else "")))
            for position, name in enumerate(columns)
            if name in _LANDMARKS
        ]

    def realign(self, cells: Sequence[str]) -> tuple[str, ...] | None:
        """None unless the cells fit the columns in exactly one way."""
        if len(cells) == len(self.columns) and all(
            shape.fullmatch(cells[position].strip()) for position, shape in self.landmarks
        ):
            return tuple(map(_trimmed, cells))
        line = _GAP.join(cells)
        first = self.shortest.fullmatch(line)
        # If the texts end in the same places whether they take as few cells or as many as
        # they can, there is no other way.
        last = first and self.longest.fullmatch(line)
        if not first or not last or first.groups() != last.groups():
            return None
        row, start = {}, 0
        for name, text in zip(self.columns, first.groups(), strict=True):
            row[name] = text.replace(_GAP, self.separator) if _GAP in text else cells[start]
            start += 1 + text.count(_GAP)
        return tuple(map(_trimmed, (row | self._user_names(row)).values()))

    def _user_names(self, row: dict[str, str]) -> dict[str, str]:
        """The two names adjoin, but a later column repeats the second."""
        if "CASHIER_NAME" not in row or "USER_NAME" not in row:
            return {}
        user = row.get("CASH_ID_USER_NAME", "").partition("-")[2]
        both = row["CASHIER_NAME"] + self.separator + row["USER_NAME"]
        cashier = both.removesuffix(self.separator + user)
        return {} if cashier == both else {"CASHIER_NAME": cashier, "USER_NAME": user}


def _shape(name: str) -> str:
    return AMOUNT if name.endswith(("_DEBIT", "_CREDIT", "_AMT")) else _SHAPES.get(name, _ANY)


def _pattern(columns: Sequence[str], reluctance: str) -> re.Pattern[str]:
    def group(name: str) -> str:
        if name not in _RUNS_ON:
            return f"((?> *(?:{_shape(name)}) *(?![^{_GAP}])))"
        more, most = _RUNS_ON[name]
        # Where one user name ends and the next begins is no reason to refuse a row.
        manner = "?" if name in ("CASHIER_NAME", "CASH_ID_USER_NAME") else reluctance
        return f"({_ANY}(?:{_GAP}{more}){{0,{most}}}{manner})"

    return re.compile(_GAP.join(map(group, columns)) + f"[{_GAP} ]*")


def _trimmed(cell: str) -> str:
    """A workbook's own number or date keeps its type."""
    return cell if cell == cell.strip() else cell.strip()
