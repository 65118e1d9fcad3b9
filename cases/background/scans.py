"""OCR as background work. Each page is kept once it is read, so no restart reads it again."""

import time

from django.utils import timezone

from cases.background import jobs
from cases.files.documents.scans import tesseract
from cases.files.documents.scans.ocr import NO_ENGINE, Ocr, PageToRead
from cases.models import ScannedPage
from cases.models.base import ReadingJob

# After this long a job goes to the back of the queue, so that a long scan holds nothing up.
TURN_SECONDS = 15


class KeepingOcr(Ocr):
    no_engine = f"{NO_ENGINE} The file is kept, and is read as soon as the program is there."

    def __init__(self, job: ReadingJob) -> None:
        super().__init__(report=self._show)
        self.job = job
        self.turn_ends = time.monotonic() + TURN_SECONDS
        self.has_read_a_page = False

    def fetch(self, page: PageToRead) -> str:
        kept = ScannedPage.objects.filter(key=page.key).values_list("text", flat=True).first()
        if kept is not None:
            return kept
        if self.has_read_a_page and time.monotonic() >= self.turn_ends:
            raise jobs.TurnIsOver
        read = self.read(page)
        self.has_read_a_page = True
        found = {"text": read.text, "picture": read.picture}
        return ScannedPage.objects.get_or_create(key=page.key, defaults=found)[0].text

    def miss_the_engine(self) -> None:
        self._note(awaits_ocr=True)

    def _show(self, progress: str) -> None:
        self._note(progress=progress, due_at=timezone.now() + self.job.lease())

    def _note(self, **fields: object) -> None:
        rows = type(self.job)._default_manager.filter(due_at__isnull=False)
        rows.filter(pk=self.job.pk, attempts=self.job.attempts).update(**fields)


def awaiting_the_engine() -> int:
    return sum(kind._default_manager.filter(awaits_ocr=True).count() for kind in _kinds())


def resume() -> None:
    """Read again, once the engine has been installed, the files that came before it."""
    for kind in _kinds():
        waiting = kind._default_manager.filter(awaits_ocr=True, due_at=None)
        if waiting.exists() and tesseract.languages():
            jobs.restart_all(waiting, awaits_ocr=False)


def _kinds() -> list[type[ReadingJob]]:
    return [kind for kind in jobs.kinds() if issubclass(kind, ReadingJob)]
