from django.db import models
from django.db.models.functions import Coalesce

from cases.models.parties import Intermediary, Property
from ladder.values import Pricing


class Profile(models.Model):
    """How an intermediary works. With a property it is an exception, for the answers it gives."""

    class Rhythm(models.TextChoices):
        DAILY = "daily"
        WEEKLY = "weekly"
        FORTNIGHTLY = "fortnightly"
        MONTHLY = "monthly"
        QUARTERLY = "quarterly"

    PRICINGS = {Pricing.COMMISSION.value: "Commission", Pricing.NET.value: "Net rate"}

    intermediary = models.ForeignKey(Intermediary, models.CASCADE, related_name="profiles")
    property = models.ForeignKey(Property, models.CASCADE, null=True, blank=True, related_name="+")
    pricing = models.CharField(max_length=20, blank=True, choices=PRICINGS)
    confirms_payments = models.BooleanField(null=True, blank=True)
    files_come = models.CharField(
        max_length=20,
        blank=True,
        choices=Rhythm,
        help_text="How often it sends a payout report or a statement.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "intermediary",
                Coalesce("property", 0, output_field=models.BigIntegerField()),
                name="profile_unique",
            )
        ]

    def __str__(self) -> str:
        return f"{self.intermediary} at {self.property or 'every property'}"

    def says_nothing(self) -> bool:
        return not (self.pricing or self.files_come) and self.confirms_payments is None
