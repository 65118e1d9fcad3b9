"""The policy in force, and proposals to change it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from cases.models.base import USER, AppendOnly
from cases.models.reading import text_digest
from ladder.policy import Policy, default_policy_text, parse_policy


class PolicyVersion(AppendOnly):
    """A policy file as activated. The newest is the one in force."""

    text = models.TextField()
    sha256 = models.CharField("SHA-256", max_length=64)

    def __str__(self) -> str:
        return f"{self.policy.name} ({self.sha256[:8]})"

    @property
    def policy(self) -> Policy:
        return parse_policy(self.text)


def active_policy() -> PolicyVersion:
    """The newest version. A new install starts with the one that ships."""
    version = PolicyVersion.objects.order_by("pk").last()
    text = default_policy_text()
    return version or PolicyVersion.objects.create(text=text, sha256=text_digest(text))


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

    def compared_with(self) -> PolicyVersion:
        """The policy in force or, once this is activated, the one that it replaced."""
        if self.status != self.Status.ACTIVATED:
            return active_policy()
        versions = PolicyVersion.objects.all()
        own = versions.filter(text=self.text, created_at__gte=self.created_at).earliest("pk")
        return versions.filter(pk__lt=own.pk).latest("pk")
