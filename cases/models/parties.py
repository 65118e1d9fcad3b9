from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from ladder.periods import public_holidays


class Party(models.Model):
    """Known by its code where it has one, and otherwise by its name or an alias."""

    name = models.CharField(max_length=NAME_LENGTH)
    code = models.CharField(max_length=REFERENCE_LENGTH, blank=True)
    aliases = models.JSONField(default=list, blank=True, help_text="Other names that files use.")

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("code"),
                condition=~Q(code=""),
                name="%(class)s_code_unique",
                violation_error_message="That code is already in use.",
            ),
            models.UniqueConstraint(
                Lower("name"),
                condition=Q(code=""),
                name="%(class)s_name_unique",
                violation_error_message="That name is already in use. Give this one a code.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def spellings(self) -> list[str]:
        return [self.name, *self.aliases]


def validate_country(country: str) -> None:
    try:
        public_holidays(country)
    except ValueError as error:
        raise ValidationError(f"{error}. Use a code such as IE or GB-SCT.") from error


class Property(Party):
    country = models.CharField(
        max_length=10,
        blank=True,
        validators=[validate_country],
        help_text="Such as IE or GB-SCT. Its public holidays do not count as working days.",
    )
    email = models.EmailField(blank=True)
    staff = models.ManyToManyField(
        User,
        blank=True,
        related_name="properties",
        help_text="They see the cases of their own properties only. Everyone else sees all.",
    )

    class Meta(Party.Meta):
        verbose_name_plural = "properties"


class Intermediary(Party):
    class Language(models.TextChoices):
        ENGLISH = "en"
        GERMAN = "de"
        FRENCH = "fr"
        SPANISH = "es"
        PORTUGUESE = "pt"
        ITALIAN = "it"
        DUTCH = "nl"

    email = models.EmailField(blank=True, help_text="Where questions about refunds go.")
    domains = models.JSONField(default=list, blank=True, help_text="Its mail comes from these.")
    language = models.CharField(max_length=2, blank=True, choices=Language)

    class Meta(Party.Meta):
        verbose_name_plural = "intermediaries"
