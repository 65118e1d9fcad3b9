from django.db import models
from django.utils import timezone

from cases.models.upload import Door, Upload


class Poll(models.Model):
    """The last look through a door, and when the schedule may look again."""

    door = models.CharField(max_length=10, choices=Door, primary_key=True)
    free_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    worked_at = models.DateTimeField(null=True, blank=True, help_text="The last with no fault.")
    taken = models.PositiveIntegerField(default=0)
    unsettled = models.PositiveIntegerField(default=0, help_text="Files still being written.")
    faults = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.get_door_display()


class Arrival(models.Model):
    """A mail or file that a poll has seen. A repeat of an earlier one has no upload."""

    door = models.CharField(max_length=10, choices=Door)
    place = models.CharField(max_length=64, help_text="A digest of where it was found.")
    fingerprint = models.CharField(max_length=64, db_index=True, help_text="Of what it holds.")
    upload = models.ForeignKey(Upload, models.PROTECT, null=True, blank=True, related_name="+")
    awaits_import = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["door", "place"], name="arrives_once")]

    def __str__(self) -> str:
        return f"Arrival {self.pk}"
