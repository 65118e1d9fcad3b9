"""What the processes under test run with: the real settings, and the rigging."""

from refunddesk.settings import *  # noqa: F403
from refunddesk.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.system.faults.rigging.Rigging"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
