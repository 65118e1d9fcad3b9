from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from cases.management.base import DatabaseCommand
from cases.people.rights import clear_second_factor


class Command(DatabaseCommand):
    help = "Let someone who has lost their phone and recovery codes sign in with a password alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *, username: str, **_: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if not user:
            raise CommandError(f"Nobody has the username {username}.")
        if not clear_second_factor(user=user, actor=None):
            raise CommandError(f"{user.username} has no second factor.")
        self.stdout.write(f"{user.username} can now sign in with a password alone.")
