"""Measure what it costs to refuse a file that is past a limit, in each format.

    python -m tests.benchmarks.oversize [NAME...]

Each file goes through `refunddesk ingest` on SQLite or, if it is a table, through the table
reader. Memory is the peak resident size of that process and its parser together, sampled from
/proc, so this needs Linux. The exit status is 1 when a target is missed.
"""

import os
import random
import resource
import subprocess
import sys
import time
from contextlib import suppress
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

from cases.files import limits
from cases.files.limits import MEGABYTE
from tests.support.documents import make_docx, make_eml, make_msg, make_pdf, make_zip

MOST_MEGABYTES = 500
MOST_SECONDS = 10
ROOT = Path(__file__).resolve().parents[2]
LINE = "The guest asked again about the refund of £120.00 for her stay.\n"
READ_TABLE = """
import pathlib, sys
from cases.files.errors import Unreadable
from cases.files.tables.files import read_tables
file = pathlib.Path(sys.argv[1])
try:
    read_tables(file.name, file.read_bytes())
except Unreadable as refusal:
    sys.exit(str(refusal))
"""


def repeated(text, megabytes):
    return text * (megabytes * MEGABYTE // len(text.encode()))


def page(megabytes):
    return f"<html><body>{repeated('<p><b>Refund</b> of £120.00</p>', megabytes)}</body></html>"


def mail(kind, body):
    return f"Subject: Refund\nContent-Type: {kind}; charset=utf-8\n\n{body}".encode()


def workbook(rows, columns):
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"
    link = (
        f'<Relationships xmlns="{schemas}/package/2006/relationships">'
        f'<Relationship Id="r" Type="{relations}/%s" Target="%s"/></Relationships>'
    )
    row = f"<row>{'<c><v>120.5</v></c>' * columns}</row>"
    return make_zip(
        {
            "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": link % ("worksheet", "sheet.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{relations}"><sheets>'
            '<sheet name="Refunds" sheetId="1" r:id="r"/></sheets></workbook>',
            "xl/sheet.xml": f"<worksheet><sheetData>{row * rows}</sheetData></worksheet>",
        }
    )


FILES = {
    "too-large.txt": lambda: repeated(LINE, 200).encode(),
    "long.txt": lambda: repeated(LINE, 49).encode("cp1252"),
    "long.html": lambda: page(49).encode(),
    "medium.html": lambda: page(8).encode(),
    "long.eml": lambda: mail("text/plain", repeated(LINE, 35)),
    "long-html.eml": lambda: mail("text/html", page(35)),
    "short-lines.eml": lambda: mail("text/plain", repeated("ok\n", 35)),
    "long-attachment.eml": lambda: make_eml(attachments={"a.html": page(25).encode()}),
    "photo.eml": lambda: make_eml(
        attachments={"a.jpg": b"\xff\xd8\xff" + random.Random(1).randbytes(35 * MEGABYTE)}
    ),
    "long.msg": lambda: make_msg(repeated(LINE, 3)),
    "long.docx": lambda: make_docx(repeated(LINE, 100)),
    "medium.docx": lambda: make_docx(repeated(LINE, 8)),
    "many-pages.pdf": lambda: make_pdf(*["A page."] * 5 * limits.MAX_PAGES),
    "long.pdf": lambda: make_pdf(repeated(LINE, 2)),
    "many-files.zip": lambda: make_zip({f"{number}.txt": "." for number in range(90_000)}),
    "bomb.zip": lambda: make_zip({f"{number}.txt": bytes(49 * MEGABYTE) for number in range(6)}),
    "nested.zip": lambda: reduce(lambda inner, _: make_zip({"a.zip": inner}), range(200), b"."),
    "many-rows.csv": lambda: repeated("RA-5001,BK-7001,120.00,EUR\n", 49).encode(),
    "many-cells.xlsx": lambda: workbook(2 * limits.MAX_ROWS, columns=20),
    "many-rows.xlsx": lambda: workbook(2 * limits.MAX_ROWS, columns=5),
    "many-columns.xlsx": lambda: workbook(200, columns=16_000),
    "bomb.xlsx": lambda: workbook(1_000_000, columns=20),
}


def resident(pid):
    """In bytes, with the process's children. One may end while it is looked at."""
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        # Until a child starts its own program, it shares its parent's pages.
        started = (
            each for each in children if Path(f"/proc/{each}/cmdline").read_bytes() != command
        )
        return own + sum(map(resident, started))
    return 0


def measure(file, home):
    is_table = file.suffix in {".csv", ".xlsx"}
    command = ["-c", READ_TABLE] if is_table else ["manage.py", "ingest"]
    env = os.environ | {"REFUNDDESK_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
    log, peak, before, start = Path(home, "log"), 0, os.times(), time.monotonic()
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, *command, file],
            cwd=ROOT,
            env=env | {"OPENAI_MODEL": ""},
            stdout=output,
            stderr=output,
        )
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.01)
    after = os.times()
    processor = sum(after[2:4]) - sum(before[2:4])
    said = " ".join(log.read_text().rpartition("─")[2].split())
    return peak // MEGABYTE, processor, time.monotonic() - start, said


def main(names):
    missed = False
    with TemporaryDirectory() as home:
        measure(Path(home, "sets-up-the-database.txt"), home)
        for name in names or FILES:
            file = Path(home, name)
            file.write_bytes(FILES[name]())
            megabytes, processor, clock, said = measure(file, home)
            file.unlink()
            missed |= megabytes > MOST_MEGABYTES or processor > MOST_SECONDS
            figures = f"{megabytes:4} MB {processor:5.1f} s processor {clock:5.1f} s clock"
            sys.stdout.write(f"{name:20} {figures}  {said[:130]}\n")
            sys.stdout.flush()
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
