from django.db import models
from django.urls import reverse
from django.utils import timezone

from cases.models.base import USER
from ladder.policy import Policy, parse_policy


class PolicyProposal(models.Model):
    """A valid policy file that is not in force until a supervisor activates it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACTIVATED = "activated"
        DISCARDED = "discarded"

    text = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    proposed_by = models.ForeignKey(USER, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.policy.name

    def get_absolute_url(self) -> str:
        return reverse("policy-proposal", args=[self.pk])

    @property
    def policy(self) -> Policy:
        return parse_policy(self.text)
