from django.db import models
from django.urls import reverse
from django.utils import timezone

from cases.models.agreement import AgreementVersion
from cases.models.base import USER, ReadingJob
from cases.models.case import Case
from cases.models.document import GuestMail
from cases.models.reading import Original


class Upload(models.Model):
    """Files that arrived together. It has no sender when it came from the command line."""

    sender = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])


class UploadedFile(ReadingJob):
    class Result(models.TextChoices):
        ROUTED = "routed"
        UNCHANGED = "unchanged", "Already on file"
        REVISION = "revision", "Changed: needs accepting"
        ATTACHED = "attached", "Added to its case"
        MAIL = "mail", "A guest's mail"
        OPENED = "opened", "A covering mail"
        TABLE = "table", "A table to import"
        AGREEMENT = "agreement", "An agreement, for a supervisor to confirm"
        UNSORTED = "unsorted", "Not recognised"

    task_name = "cases.tasks.read_file"
    activity = "Reading uploaded files"

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="files")
    name = models.CharField(max_length=255)
    original = models.ForeignKey(Original, models.PROTECT, null=True, blank=True)
    depth = models.PositiveSmallIntegerField(default=0, help_text="How many mails it is inside.")
    hints = models.JSONField(default=dict, blank=True, help_text="What its sender says it is.")
    version = models.ForeignKey(
        AgreementVersion, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    mail = models.ForeignKey(GuestMail, models.PROTECT, null=True, blank=True, related_name="+")
    result = models.CharField(max_length=20, choices=Result, blank=True)
    warnings = models.JSONField(default=list, blank=True, help_text="What its text lacks.")
    case = models.ForeignKey(Case, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.name
