"""Turn one upload into the files that it holds."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cases.files import limits
from cases.files.entries import Entry, check_size, checked_entry, extension, refused_entry
from cases.files.errors import Unreadable
from cases.files.formats import Format, outer_format

__all__ = ["Entry", "unpack"]

_LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
_LITTER_PREFIXES = ("._", "~$", ".~lock.")
_OFFICE_EXTENSIONS = {".docx", ".ods", ".odt", ".xlsm", ".xlsx"}
_OFFICE_MANIFEST = "[Content_Types].xml"
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_DIRECTORY_RECORD = b"PK\x01\x02"
_ZIP_FAULTS = (BadZipFile, EOFError, OverflowError, RuntimeError, ValueError, zlib.error)


class _Exhausted(Unreadable):
    """The upload as a whole is past a limit, so nothing more of it is read."""


def unpack(name: str, content: bytes) -> Iterator[Entry]:
    """Yield a plain file as it is, or each file of a zip. A fault becomes an entry's `error`."""
    try:
        yield from _Upload().entries(name, content, depth=0)
    except _Exhausted as refusal:
        yield refused_entry(name, str(refusal))


class _Upload:
    """Counts across nested zips, so that nesting cannot multiply the limits."""

    def __init__(self) -> None:
        self.files = 0
        self.unpacked_bytes = 0

    def entries(self, name: str, content: bytes, depth: int) -> Iterator[Entry]:
        entry = checked_entry(name, content)
        if entry.error or not _may_be_archive(name, content):
            yield entry
        elif depth >= limits.MAX_ZIP_DEPTH:
            yield refused_entry(
                name,
                f"Zips are nested more than {limits.MAX_ZIP_DEPTH} deep. "
                "Unpack this one and upload its files.",
            )
        else:
            yield from self._zip_entries(name, content, depth)

    def _zip_entries(self, name: str, content: bytes, depth: int) -> Iterator[Entry]:
        # Listing a million entries is itself slow and costly, so look before opening.
        # The margin is for folders and litter, which do not count towards the limit.
        if content.count(_DIRECTORY_RECORD) > 5 * limits.MAX_ZIP_ENTRIES:
            raise _too_many_files()
        try:
            archive = ZipFile(io.BytesIO(content))
        except _ZIP_FAULTS:
            yield refused_entry(
                name, "The zip is damaged, or is not a zip. Zip the files again and upload that."
            )
            return
        with archive:
            if _OFFICE_MANIFEST in archive.namelist():
                yield checked_entry(name, content)
                return
            members = [member for member in archive.infolist() if _is_wanted(member)]
            self._count(members)
            if not members:
                yield refused_entry(name, "The zip holds no files. Zip the files again.")
            for member in members:
                member_name = f"{name}/{_path(member)}"
                try:
                    member_content = _extract(archive, member)
                except Unreadable as refusal:
                    yield refused_entry(member_name, str(refusal))
                else:
                    yield from self.entries(member_name, member_content, depth + 1)

    def _count(self, members: list[ZipInfo]) -> None:
        self.files += len(members)
        self.unpacked_bytes += sum(
            member.file_size for member in members if member.file_size <= limits.MAX_FILE_BYTES
        )
        if self.files > limits.MAX_ZIP_ENTRIES:
            raise _too_many_files()
        if self.unpacked_bytes > limits.MAX_UNPACKED_BYTES:
            raise _Exhausted(
                f"The zip unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} MB. "
                "Split it into smaller zips."
            )


def _may_be_archive(name: str, content: bytes) -> bool:
    suffix = extension(name)
    return suffix == ".zip" or (
        suffix not in _OFFICE_EXTENSIONS and outer_format(content) is Format.ZIP
    )


def _too_many_files() -> _Exhausted:
    return _Exhausted(
        f"The zip holds more than {limits.MAX_ZIP_ENTRIES:,} files. Split it into smaller zips."
    )


def _extract(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("The zip protects this file with a password. Zip it again without one.")
    check_size(member.file_size)
    # zipfile bounds its memory for these two methods only.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable(
            "The zip uses an unusual kind of compression. Zip the file again with the standard one."
        )
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    except _ZIP_FAULTS as fault:
        raise Unreadable("This file is damaged inside the zip. Zip it again.") from fault


def _path(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME_FLAG:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = name.replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part != ".."))


def _is_wanted(member: ZipInfo) -> bool:
    path = _path(member)
    return not (
        member.filename.endswith(("/", "\\"))
        or path.name.startswith(_LITTER_PREFIXES)
        or any(part.lower() in _LITTER for part in path.parts)
    )
