"""Expected refusals. Their text is shown to the person who asked."""

from django.core.exceptions import PermissionDenied


class Refused(Exception):
    pass


class NotAllowed(Refused, PermissionDenied):
    pass


class NeedsSupervisor(NotAllowed):
    """The person may ask for this, but not decide it."""


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(
            "This case changed while you had it open, so nothing was saved. "
            "Look at it again, then repeat what you did."
        )
