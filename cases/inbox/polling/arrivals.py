"""Taking each mail or file once. Nothing is marked where it lies, so the database remembers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice

from django.db import transaction

from cases.files.entries import Entry
from cases.inbox.receiving import Hints, store
from cases.models import Arrival, Door, Poll, Upload

_PLACES_PER_QUERY = 500


class PollFailed(Exception):
    """In our own words: a server's might repeat the secret that it was sent."""


@dataclass
class Haul:
    """What one poll has found so far. It stops once it has looked at `most`."""

    door: Door
    most: int | None = None
    taken: int = 0
    repeats: int = 0
    unsettled: int = 0
    faults: list[str] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return self.most is not None and self.taken + self.repeats >= self.most

    def unseen(self, places: Iterable[str]) -> list[str]:
        found, remaining = [], iter(places)
        while lot := {digest(place): place for place in islice(remaining, _PLACES_PER_QUERY)}:
            known = Arrival.objects.filter(door=self.door, place__in=lot)
            seen = set(known.values_list("place", flat=True))
            found += [place for key, place in lot.items() if key not in seen]
        return found

    def take(
        self,
        place: str,
        fingerprint: str,
        entries: Iterable[Entry],
        upload: Upload,
        hints: Hints | None = None,
    ) -> None:
        """The files and the memory of them commit together. `upload` is saved if it is needed."""
        with transaction.atomic():
            Poll.objects.select_for_update().get(door=self.door)  # polls take turns here
            arrivals = Arrival.objects.filter(door=self.door)
            if arrivals.filter(place=digest(place)).exists():
                return
            arrival = Arrival(door=self.door, place=digest(place), fingerprint=fingerprint)
            if not arrivals.filter(fingerprint=fingerprint).exists():
                upload.save()
                store(upload, entries, depth=0, hints=hints)
                arrival.upload, arrival.awaits_import = upload, self.door == Door.FOLDER
            arrival.save()
        if arrival.upload:
            self.taken += 1
        else:
            self.repeats += 1


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
