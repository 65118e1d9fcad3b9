"""Second factors travel encrypted, under a key that no backup holds."""

import json
from base64 import urlsafe_b64encode
from hashlib import sha256

from allauth.mfa.models import Authenticator
from cryptography.fernet import Fernet
from django.conf import settings

SECOND_FACTORS = Authenticator._meta.db_table


def seal(line: bytes) -> bytes:
    return json.dumps(_cipher().encrypt(line).decode()).encode() + b"\n"


def unseal(line: bytes) -> bytes:
    return _cipher().decrypt(json.loads(line))


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(sha256(str(settings.BACKUP_KEY).encode()).digest()))
