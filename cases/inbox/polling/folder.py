"""The watched folder. Its files are the hotel's own, so they go the way of `refunddesk add`."""

import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from cases.files.archives import unpack
from cases.files.entries import safe_name
from cases.files.limits import MAX_FILE_BYTES
from cases.imports.sheets.mapping import Mapping
from cases.inbox.importing import work_through
from cases.inbox.polling.arrivals import Haul, PollFailed
from cases.inbox.receiving import KEY_FILES, Hints
from cases.models import Arrival, Door, Upload

# A share's clock may be behind ours, so a file that looks old is also watched for a moment.
WATCH_SECONDS = 2

_UNFINISHED = {".crdownload", ".filepart", ".part", ".partial", ".temp", ".tmp"}
_LITTER = {"desktop.ini", "thumbs.db"}


@dataclass(frozen=True)
class _Sighting:
    path: Path
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> "_Sighting":
        found = path.lstat()
        return cls(path, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    @property
    def place(self) -> str:
        return f"{self.path} {self.size} {self.modified_ns} {self.changed_ns}"

    @property
    def is_quiet(self) -> bool:
        """A copy may bring a date in the future with it."""
        written = min(self.modified_ns, self.changed_ns) / 10**9
        return bool(time.time() - written >= settings.WATCHED_FOLDER_QUIET_SECONDS)


def poll(haul: Haul) -> None:
    assert settings.WATCHED_FOLDER
    try:
        _take_new_files(settings.WATCHED_FOLDER, haul)
    finally:
        _import_what_was_taken()


def _take_new_files(folder: Path, haul: Haul) -> None:
    try:
        seen = {each.place: each for each in _files_in(folder, haul)}
    except OSError as error:
        raise PollFailed(f"{folder} cannot be opened: {error.strerror}.") from None
    new = [seen[place] for place in haul.unseen(seen)]
    quiet = [each for each in new if each.is_quiet]
    haul.unsettled = len(new) - len(quiet)
    if quiet:
        time.sleep(WATCH_SECONDS)
    upload, hints = Upload(door=Door.FOLDER), Hints(mapping=Mapping(is_unattended=True))
    # Of two exports, the one received later counts.
    for file in sorted(quiet, key=lambda each: each.modified_ns):
        if haul.is_full:
            return
        try:
            with file.path.open("rb") as opened:
                content = opened.read(MAX_FILE_BYTES + 1)  # one byte more is enough to refuse it
            is_settled = _Sighting.of(file.path) == file
        except OSError as error:
            _note(haul, file.path, error)
            continue
        if is_settled:
            entries = unpack(file.path.relative_to(folder).as_posix(), content)
            haul.take(file.place, sha256(content).hexdigest(), entries, upload, hints)
        else:
            haul.unsettled += 1


def _files_in(folder: Path, haul: Haul) -> Iterator[_Sighting]:
    """Links are not followed: whoever can write here could point one at any file of ours."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.lower() in _LITTER:
            continue
        try:
            mode = path.lstat().st_mode
            if stat.S_ISDIR(mode):
                yield from _files_in(path, haul)
            elif stat.S_ISREG(mode) and path.suffix.lower() not in _UNFINISHED | KEY_FILES:
                yield _Sighting.of(path)
        except OSError as error:
            _note(haul, path, error)


def _note(haul: Haul, path: Path, error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):  # its writer has renamed it
        haul.faults.append(f"{safe_name(str(path))} cannot be opened: {error.strerror}.")


def _import_what_was_taken() -> None:
    """Also what an earlier poll took before it was killed."""
    waiting = Arrival.objects.filter(door=Door.FOLDER, awaits_import=True)
    for upload in Upload.objects.filter(pk__in=waiting.values("upload")).order_by("pk"):
        its = list(waiting.filter(upload=upload).values_list("pk", flat=True))
        work_through(upload, timezone.localdate())
        waiting.filter(pk__in=its).update(awaits_import=False)
