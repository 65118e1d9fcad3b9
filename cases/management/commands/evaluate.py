"""Score a folder of cases against its key. It needs no database."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any, cast

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone
from rich.console import Console
from rich.progress import track

from cases import conf
from cases.evaluation.keys import BadFolder, KeyedCase, load_cases
from cases.evaluation.replies import SavedReplies
from cases.evaluation.report import ModelRun, evaluate
from cases.evaluation.tables import render
from ladder.policy import default_policy


class Command(BaseCommand):
    help = "Score the readers on a folder of cases, against the folder's key.jsonl."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path)
        parser.add_argument("--format", choices=["table", "json"], default="table")
        parser.add_argument(
            "--replies",
            metavar="DIR",
            type=Path,
            help="where the model's replies are saved (default: replies, in the data folder)",
        )
        parser.add_argument(
            "--saved-only", action="store_true", help="use saved replies, and make no call"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            cases = load_cases(Path(options["folder"]), timezone.localdate())
        except BadFolder as error:
            raise CommandError(error) from None
        folder = Path(options["replies"] or settings.HOME / "replies")
        run = self._ask_model(cases, folder, may_call=not options["saved_only"])
        report = evaluate(cases, default_policy(), run)
        if options["format"] == "json":
            self.stdout.write(json.dumps(report, indent=2))
            return
        self.stdout.ending = ""
        console = Console(file=cast(IO[str], self.stdout), no_color=options["no_color"] or None)
        if not console.is_terminal:
            console.width = max(console.width, 110)
        console.print(*render(report), sep="\n")

    def _ask_model(self, cases: list[KeyedCase], folder: Path, may_call: bool) -> ModelRun | None:
        model = conf.model_settings()
        if model is None:
            return None
        saved = SavedReplies(folder, model, may_call)
        progress = Console(stderr=True)
        waiting = track(
            cases,
            "Asking the model",
            console=progress,
            transient=True,
            disable=not progress.is_terminal,
        )
        try:
            replies = [saved.reply_for(case.text) for case in waiting]
        except OSError as error:
            raise CommandError(
                f"Replies cannot be saved in {folder}: {error.strerror}. "
                "Name another folder with --replies."
            ) from None
        return ModelRun(model.model, replies, saved.calls, conf.prices())
