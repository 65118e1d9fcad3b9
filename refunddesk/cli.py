"""The `refunddesk` command, which is Django's management command line."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from refunddesk.environment import DEMO_HOME, env

# These leave no trace on the machine, so they must not create the data folder.
STORE_NOTHING = {"reconcile", "evaluate", "terms", "help", "--help", "-h", "--version", ""}


def main() -> None:
    command = "".join(sys.argv[1:2])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "refunddesk.settings")
    if command == "demo" and not env.str("REFUNDDESK_HOME", ""):
        os.environ["REFUNDDESK_HOME"] = str(DEMO_HOME)
    try:
        home = settings.HOME
        if command not in STORE_NOTHING:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Refund Desk cannot start: {error}")
    execute_from_command_line(sys.argv)
