from django.db import models

from cases.models.base import REFERENCE_LENGTH
from cases.models.parties import Intermediary


class Agreement(models.Model):
    """A distribution agreement. A clause read in one case's file never speaks for another case."""

    intermediary = models.ForeignKey(Intermediary, models.PROTECT, related_name="agreements")
    reference = models.CharField(max_length=REFERENCE_LENGTH)

    class Meta:
        ordering = ["reference"]
        constraints = [
            models.UniqueConstraint(fields=["intermediary", "reference"], name="agreement_unique")
        ]

    def __str__(self) -> str:
        return self.reference
