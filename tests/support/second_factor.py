"""An authenticator app, written from RFC 6238 so that it owes nothing to allauth."""

import hmac
import time
from base64 import b32decode

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP

KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"


def code_for(key=KEY):
    digest = hmac.digest(b32decode(key), (int(time.time()) // 30).to_bytes(8), "sha1")
    start = digest[-1] % 16
    return f"{int.from_bytes(digest[start : start + 4]) % 2**31 % 10**6:06}"


def switch_on(user):
    """Returns the recovery codes."""
    TOTP.activate(user, KEY)
    return RecoveryCodes.activate(user).get_unused_codes()
