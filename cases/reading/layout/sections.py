"""Place blocks under the file's own headings. Nothing gets out of the notes."""

from cases.reading.layout.blocks import Block
from ladder.facts import Doubt
from ladder.kinds import Part
from ladder.reasons import Cause


def by_headings(blocks: list[Block]) -> tuple[list[tuple[Block, Part]], list[Doubt]]:
    placed, doubts = [], []
    part, seen = Part.HEADER, set()
    for block in blocks:
        if block.heading is None:
            placed.append((block, part))
        elif block.heading in seen or (Part.NOTES in seen and block.heading is not Part.INTAKE):
            doubts.append(Doubt(Cause.REPEATED_HEADING, None, block.quote))
            part = Part.NOTES
            seen.add(part)
        else:
            part = block.heading
            seen.add(part)
    return placed, doubts
