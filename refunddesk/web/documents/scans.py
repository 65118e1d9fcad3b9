"""What OCR read, page by page beside the picture that it was read from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cases.files.documents import Scan
from refunddesk.web.common.highlights import Stretch


@dataclass(frozen=True)
class Sheet:
    """With no `scan`, it is text that was not read from a picture."""

    stretches: list[Stretch]
    scan: Scan | None = None


def sheets(stretches: Sequence[Stretch], scans: Sequence[Scan]) -> Iterator[Sheet]:
    position, length = 0, sum(len(each.text) for each in stretches)
    for scan in (*scans, None):
        before = _between(stretches, position, scan.start if scan else length)
        if any(each.text.strip() for each in before):
            yield Sheet(before)
        if scan:
            yield Sheet(_between(stretches, scan.start, scan.end), scan)
            position = scan.end + 1


def _between(stretches: Sequence[Stretch], start: int, end: int) -> list[Stretch]:
    """A sentence that runs over the page is marked on both, and linked to on the first."""
    found, offset = [], 0
    for stretch in stretches:
        if text := stretch.text[max(start - offset, 0) : max(end - offset, 0)]:
            mark = stretch.mark
            found.append(
                Stretch(text, replace(mark, anchor="") if mark and offset < start else mark)
            )
        offset += len(stretch.text)
    return found
