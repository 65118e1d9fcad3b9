from django.db import models

from cases.models.base import USER, AppendOnly


class LetterKind(models.TextChoices):
    DEMAND = "demand"
    ESCALATION = "escalation"


class LetterTemplate(AppendOnly):
    """A supervisor's wording. The newest of each kind is the one in use."""

    kind = models.CharField(max_length=20, choices=LetterKind)
    letterhead = models.TextField(blank=True)
    subject = models.CharField(max_length=200)
    body = models.TextField()
    author = models.ForeignKey(USER, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Wording of the {self.kind}"


class Letter(AppendOnly):
    """Made at approval, so what is approved, downloaded and kept as sent is the same bytes."""

    content = models.JSONField(help_text="Its words, for the page and the mail.")
    pdf = models.BinaryField()
    evidence_pdf = models.BinaryField()
    sha256 = models.CharField("SHA-256", max_length=64)

    def __str__(self) -> str:
        return f"Letter {self.sha256[:8]}"
