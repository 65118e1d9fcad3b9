"""Documents that arrive apart from a case file."""

from django.db import models
from django.urls import reverse

from cases.models.base import USER, ReadingJob
from cases.models.case import Case
from cases.models.reading import Original, Reading
from cases.models.source import Source


class CaseDocument(ReadingJob):
    """A file added to a case. Its role fixes what it may supply; `source` is what it does."""

    class Role(models.TextChoices):
        EVIDENCE = "evidence"
        SETTLEMENT = "settlement"
        AGREEMENT = "agreement"
        CORRESPONDENCE = "correspondence"
        GUEST_MAIL = "guest-mail", "Guest's mail"

    task_name = "cases.tasks.read_case_document"
    activity = "Reading documents added to cases"

    case = models.ForeignKey(Case, models.PROTECT, related_name="documents")
    role = models.CharField(max_length=20, choices=Role)
    name = models.CharField(max_length=255)
    original = models.ForeignKey(Original, models.PROTECT, related_name="case_documents")
    added_by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    reading = models.ForeignKey(Reading, models.PROTECT, null=True, blank=True)
    source = models.OneToOneField(
        Source, models.PROTECT, null=True, blank=True, related_name="document"
    )
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["case", "original", "role"],
                condition=models.Q(removed_at=None),
                name="document_once_per_role",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])


class GuestMail(ReadingJob):
    """A guest's mail that came on its own. It joins a case only when a person says which."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        FILED = "filed"
        SET_ASIDE = "set-aside", "Set aside"

    task_name = "cases.tasks.read_guest_mail"
    activity = "Reading guest mail"

    name = models.CharField(max_length=255)
    original = models.OneToOneField(Original, models.PROTECT, related_name="guest_mail")
    added_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    case = models.ForeignKey(Case, models.PROTECT, null=True, blank=True, related_name="guest_mail")
    note = models.TextField(blank=True, help_text="Why it was set aside.")

    reading = models.ForeignKey(Reading, models.PROTECT, null=True, blank=True)
    sender = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    references = models.JSONField(default=list, help_text="Anything in it that could be one.")
    names_an_amount = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "guest mail"

    def __str__(self) -> str:
        return self.subject or self.name

    def get_absolute_url(self) -> str:
        return reverse("guest-letter", args=[self.pk])
