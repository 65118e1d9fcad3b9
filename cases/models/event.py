from django.db import models

from cases.models.base import USER, AppendOnly
from cases.models.case import Case


class Event(AppendOnly):
    """One line of history. With no actor, the software did it; with no case, it concerns all."""

    case = models.ForeignKey(Case, models.PROTECT, null=True, blank=True, related_name="events")
    actor = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=40, help_text="A code: subject.verb")
    summary = models.TextField()
    note = models.TextField(blank=True, help_text="The person's own words.")
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [models.Index(fields=["action"], name="event_action")]

    def __str__(self) -> str:
        return self.summary
