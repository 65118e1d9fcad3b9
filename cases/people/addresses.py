"""One account to a mail address, as whoever reads the mail can reset the password."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models.signals import pre_save
from django.dispatch import receiver


def require_own_address(user: User, email: str) -> str:
    """Accounts that came to share one under an earlier release may keep it."""
    holders = User.objects.filter(email__iexact=email)
    if email and holders.exists() and not holders.filter(pk=user.pk).exists():
        raise ValidationError("Another account has that mail address.")
    return email


@receiver(pre_save, sender=User)
def _refuse_shared_address(instance: User, **_: Any) -> None:
    """The table is Django's, and may hold such twins, so it cannot be given a constraint."""
    require_own_address(instance, instance.email)
