"""The `refunddesk` command, which is Django's management command line."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import connection

# These leave no trace on the machine, so they must not create the data folder.
STORE_NOTHING = {"reconcile", "evaluate", "terms", "help", "--help", "-h", "--version", ""}


def main() -> None:
    command = "".join(sys.argv[1:2])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "refunddesk.settings")
    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting from `help`
        if command not in STORE_NOTHING and connection.vendor == "sqlite":
            _make_home()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Refund Desk cannot start: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would flush, and fail, again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _make_home() -> None:
    try:
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"REFUNDDESK_HOME cannot be created ({error.strerror})."
        ) from None
