from django.db import models
from django.urls import reverse

from cases.models import Mail
from cases.models.base import AppendOnly


class NightlyReport(AppendOnly):
    """RD-1 as it stood on one date. Its mail is kept whether or not it could be sent."""

    as_of = models.DateField(unique=True)
    figures = models.JSONField()
    mail = models.OneToOneField(Mail, models.PROTECT)

    class Meta:
        get_latest_by = "as_of"

    def __str__(self) -> str:
        return f"RD-1 of {self.as_of}"

    def get_absolute_url(self) -> str:
        return reverse("rd1-night", args=[self.pk])
