"""The ledger behind the policy's ceiling. See `cases.register.ceiling`."""

from django.db import models
from django.db.models.functions import Coalesce

from cases.models.base import USER, AppendOnly
from cases.models.case import Case
from cases.models.parties import Intermediary
from cases.models.referral import Referral
from ladder.money import Money


class CeilingAccount(models.Model):
    """One intermediary in one currency. Locking it makes people add to it in turn."""

    intermediary = models.ForeignKey(
        Intermediary, models.PROTECT, null=True, blank=True, related_name="+"
    )
    currency = models.CharField(max_length=3)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Coalesce("intermediary", 0, output_field=models.BigIntegerField()),
                "currency",
                name="ceiling_account_unique",
            )
        ]

    def __str__(self) -> str:
        return f"{self.intermediary or 'No intermediary'} in {self.currency}"


class CeilingEntry(AppendOnly):
    """An amount that someone demanded or gave up, in minor units."""

    class Type(models.TextChoices):
        DEMAND = "demand"
        WRITE_OFF = "write-off"
        CORRECTION = "correction"

    account = models.ForeignKey(CeilingAccount, models.PROTECT, related_name="entries")
    case = models.ForeignKey(Case, models.PROTECT, related_name="+")
    type = models.CharField(max_length=20, choices=Type)
    amount = models.PositiveBigIntegerField()
    day = models.DateField()
    actor = models.ForeignKey(USER, models.PROTECT, related_name="+")
    listed_in = models.ForeignKey(
        Referral,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="entries",
        help_text="What a supervisor is shown of a statement is left out of the running total.",
    )

    class Meta:
        indexes = [models.Index(fields=["account", "day"], name="ceiling_period")]

    def __str__(self) -> str:
        return f"{self.get_type_display()} on {self.case}"

    @property
    def money(self) -> Money:
        return Money(self.amount, self.account.currency)
