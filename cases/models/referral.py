from collections.abc import Collection

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from cases.models.base import USER
from cases.models.case import Case
from cases.models.document import CaseDocument
from cases.models.imports import Import, Line
from cases.models.source import Revision, Source

Subject = CaseDocument | Revision | Line | Import

_SUBJECTS = {CaseDocument: "document", Revision: "revision", Line: "line", Import: "file"}


def about(subject: Subject | None) -> dict[str, Subject]:
    """The field of a referral that holds this subject."""
    return {_SUBJECTS[type(subject)]: subject} if subject else {}


class ReferralQuerySet(models.QuerySet["Referral"]):
    def waiting(self) -> "ReferralQuerySet":
        unanswered = self.filter(answer="", case__withdrawn_at=None)
        return unanswered.exclude(line__stands=False).order_by("pk")

    def holding(self, case_ids: Collection[int]) -> set[int]:
        """Those of the cases on which a change waits."""
        return set(self.waiting().filter(holds__in=case_ids).values_list("holds", flat=True))


class Referral(models.Model):
    """A change that was beyond a member of staff, put to the supervisors with all that it needs."""

    class Answer(models.TextChoices):
        AGREED = "agreed"
        DECLINED = "declined"
        OVERTAKEN = "overtaken", "Overtaken by a later change"

    created_at = models.DateTimeField("referred", default=timezone.now, editable=False)
    author = models.ForeignKey(USER, models.PROTECT, related_name="+")
    case = models.ForeignKey(Case, models.PROTECT, null=True, blank=True, related_name="referrals")
    action = models.CharField(max_length=40, help_text="That of the event which it would be.")
    summary = models.TextField()
    note = models.TextField(blank=True, help_text="The author's own words.")
    grounds = models.TextField(help_text="Why it takes a supervisor.")
    seen = models.CharField(max_length=64, blank=True, help_text="The facts that it rests on.")
    holds = models.ManyToManyField(
        Case, blank=True, related_name="+", help_text="It would cut them."
    )
    took_effect = models.BooleanField(default=False, help_text="A statement does not wait.")

    source = models.ForeignKey(
        Source, models.PROTECT, null=True, blank=True, related_name="+", help_text="To be added."
    )
    document = models.ForeignKey(
        CaseDocument, models.PROTECT, null=True, blank=True, related_name="referrals"
    )
    revision = models.ForeignKey(
        Revision, models.PROTECT, null=True, blank=True, related_name="referrals"
    )
    file = models.ForeignKey(
        Import, models.PROTECT, null=True, blank=True, related_name="referrals"
    )
    line = models.ForeignKey(Line, models.PROTECT, null=True, blank=True, related_name="referrals")
    details = models.JSONField(default=dict, blank=True, help_text="Whatever else it takes.")

    answer = models.CharField(max_length=10, choices=Answer, blank=True)
    answered_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")

    objects = ReferralQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(answer=""), name="referral_waiting")]

    def __str__(self) -> str:
        return self.summary

    def get_absolute_url(self) -> str:
        return reverse("referral", args=[self.pk])

    @property
    def subject(self) -> Subject | None:
        return self.document or self.revision or self.line or self.file
