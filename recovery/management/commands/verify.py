from pathlib import Path
from typing import Any

from django.utils import timezone

from recovery.management.verifying import VerifyingCommand
from recovery.receipts import verify_today


class Command(VerifyingCommand):
    help = "Do what verify_history does, then decide the case again today under the active policy."

    def handle(self, *, file: Path, sha256: str, **_: Any) -> None:
        self.require(verify_today(self.check_receipt(file, sha256), timezone.localdate()))
