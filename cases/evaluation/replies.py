"""The model's replies, kept on disk so that scoring the same text again costs no call."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from cases.reading.model.client import CallFailed, ModelSettings, Reply, ask
from cases.reading.model.request import REQUEST_VERSION
from cases.reading.pipeline import shown_to_model

NOT_ASKED = "No reply was saved, and no call was made."
_SAVED = TypeAdapter(Reply)


@dataclass
class SavedReplies:
    """Raises OSError if the folder cannot be written, before a call is paid for."""

    folder: Path
    settings: ModelSettings
    may_call: bool = True
    calls: int = field(default=0, init=False)

    def reply_for(self, text: str) -> Reply:
        """A call that fails gives a Reply with only its fault, and is tried again next time."""
        path = self._path(text)
        with suppress(FileNotFoundError, ValidationError):
            return _SAVED.validate_json(path.read_bytes())
        if not self.may_call:
            return Reply("", None, NOT_ASKED)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self.calls += 1
        try:
            reply = ask(self.settings, shown_to_model(text))
        except CallFailed as failure:
            path.unlink(missing_ok=True)
            self.may_call = not failure.out_of_quota
            return Reply("", None, str(failure))
        path.write_bytes(_SAVED.dump_json(reply, indent=1))
        return reply

    def _path(self, text: str) -> Path:
        digest = hashlib.sha256(text.encode()).hexdigest()
        return (
            self.folder / f"{quote(self.settings.model, safe='')}@{REQUEST_VERSION}/{digest}.json"
        )
