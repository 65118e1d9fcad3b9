"""What `verify_history` and `verify` share. Neither takes a date or a policy."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from cases.management.base import DatabaseCommand, explaining
from cases.models import Determination
from recovery.receipts import Claim, Receipt, open_receipt, verify_history


class VerifyingCommand(DatabaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a receipt")
        parser.add_argument("--sha256", required=True, metavar="HASH", help="the hash you kept")

    def check_receipt(self, file: Path, sha256: str) -> Determination:
        with explaining(file, "opened"):
            determination, sealed = open_receipt(Receipt(file.read_bytes()), sha256)
        self.require(verify_history(determination, sealed))
        return determination

    def require(self, claim: Claim) -> None:
        if not claim.holds:
            raise CommandError(" ".join(claim.faults))
        self.stdout.write(claim.statement)

    def handle(self, *, file: Path, sha256: str, **_: Any) -> None:
        self.check_receipt(file, sha256)
