"""For commands that must see the database as it is, without first migrating it."""

from django.core.management import CommandError
from django.db import DatabaseError, connection

from refunddesk.settings.redaction import redact


def require_database() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise CommandError(
            f"The database cannot be reached. Check DATABASE_URL.\n{redact(str(error))}"
        ) from None
