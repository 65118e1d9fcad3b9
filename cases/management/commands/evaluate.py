import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import timezone
from rich.console import Group

from cases.background import model_settings
from cases.evaluation.keys import BadFolder, KeyedCase, load_cases
from cases.evaluation.replies import SavedReplies
from cases.evaluation.report import ModelRun, evaluate
from cases.evaluation.tables import render
from cases.files.errors import Unreadable
from cases.files.text import decode
from cases.management.terminal import drawn, with_progress
from ladder.policy import InvalidPolicy, Policy, default_policy, parse_policy


class Command(BaseCommand):
    help = "Score the readers on a folder of cases, against the folder's key.jsonl."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--format", choices=["table", "json"], default="table")
        parser.add_argument(
            "--policy", type=Path, metavar="FILE", help="default: the policy as shipped"
        )
        parser.add_argument(
            "--replies",
            type=Path,
            metavar="DIR",
            help="where the model's replies are saved; default: replies, in the data folder",
        )
        parser.add_argument(
            "--saved-only", action="store_true", help="use the saved replies and make no call"
        )

    def handle(self, *, folder: Path, format: str, **options: Any) -> None:
        policy = _policy(options["policy"])
        try:
            cases = load_cases(Path(folder), timezone.localdate())
        except BadFolder as error:
            raise CommandError(error) from None
        replies = Path(options["replies"] or settings.HOME / "replies")
        report = evaluate(cases, policy, _ask_model(cases, replies, not options["saved_only"]))
        if format == "json":
            self.stdout.write(json.dumps(report, indent=2))
        else:
            tables = drawn(Group(*render(report)), self.stdout)
            self.stdout.write("\n".join(line.rstrip() for line in tables.splitlines()))


def _policy(path: Path | None) -> Policy:
    try:
        return parse_policy(decode(path.read_bytes())) if path else default_policy()
    except (OSError, Unreadable, InvalidPolicy) as error:
        raise CommandError(f"The policy {path} cannot be used. {error}") from None


def _ask_model(cases: list[KeyedCase], folder: Path, may_call: bool) -> ModelRun | None:
    model = model_settings.model_settings()
    if model is None:
        return None
    saved = SavedReplies(folder, model, may_call)
    try:
        replies = [saved.reply_for(case.text) for case in with_progress(cases, "Asking the model")]
    except OSError as error:
        raise CommandError(
            f"Replies cannot be saved in {folder}: {error.strerror}. "
            "Name another folder with --replies."
        ) from None
    return ModelRun(model.model, replies, saved.calls, model_settings.prices())
