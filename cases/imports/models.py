"""A spreadsheet on its way into the register, and what became of each of its rows."""

from django.db import models
from django.db.models import Q
from django.urls import reverse

from cases.models import Case, Intermediary, Original, Source
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH, USER, Job
from ladder.money import Money


class Contents(models.TextChoices):
    """What a file lists, one to a row."""

    REGISTER = "register", "Refund register"
    REMITTANCES = "remittances", "Remittances"
    STATEMENT = "statement", "Statement"


class Stage(models.TextChoices):
    READING = "reading"
    PREVIEW = "preview", "Not imported yet"
    APPLYING = "applying", "Importing"
    APPLIED = "applied", "Imported"
    UNDOING = "undoing"
    UNDONE = "undone"


class Import(Job):
    """The job is whatever its stage calls for: reading, applying or undoing."""

    task_name = "cases.imports.tasks.advance_import"
    activity = "Importing spreadsheets"
    max_attempts = 5

    name = models.CharField(max_length=255)
    original = models.ForeignKey(Original, models.PROTECT, related_name="+")
    sender = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    contents = models.CharField(max_length=20, choices=Contents)
    is_reply = models.BooleanField(default=False, help_text="Our confirmation workbook, answered.")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.READING)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)

    sheet = models.CharField(max_length=255, blank=True)
    outline = models.JSONField(default=dict, help_text="The sheets, and the columns with samples.")
    mapping = models.JSONField(default=dict, help_text="Empty until one has been suggested.")
    question = models.JSONField(default=dict, help_text="What must be answered before a preview.")
    obstacle = models.TextField(blank=True, help_text="Why it cannot be imported as it is.")
    summary = models.JSONField(default=dict, help_text="What it would do, and then what it did.")

    # Whose refunds it speaks of, and for which days.
    intermediary = models.ForeignKey(
        Intermediary, models.PROTECT, null=True, blank=True, related_name="+"
    )
    property_ids = models.JSONField(default=list, help_text="None at all means every property.")
    covers_from = models.DateField(null=True, blank=True)
    covers_to = models.DateField(null=True, blank=True)

    applied_at = models.DateTimeField("imported", null=True, blank=True)
    applied_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    undone_at = models.DateTimeField("undone", null=True, blank=True)
    undone_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    undo_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    def speaks_for(self, property_id: int | None) -> bool:
        return not self.property_ids or property_id in self.property_ids


class Layout(models.Model):
    """The mapping last imported under a header."""

    contents = models.CharField(max_length=20, choices=Contents)
    header_sha256 = models.CharField(max_length=64)
    mapping = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contents", "header_sha256"], name="layout_unique")
        ]

    def __str__(self) -> str:
        return f"{self.get_contents_display()} layout {self.pk}"


class Refusal(models.Model):
    """Why a row was not imported. A row can have several."""

    file = models.ForeignKey(Import, models.CASCADE, related_name="refusals")
    row = models.PositiveIntegerField()
    column = models.TextField(blank=True)
    cause = models.TextField()
    reference = models.CharField(max_length=REFERENCE_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"Row {self.row}: {self.cause}"


class Says(models.TextChoices):
    """What a row says of the payment that its file is about."""

    PAID = "paid"
    NOT_PAID = "not-paid", "Not paid"
    REVERSED = "reversed"
    NOTHING = "nothing", "A comment"


class LineQuerySet(models.QuerySet["Line"]):
    def current(self) -> "LineQuerySet":
        return self.filter(is_current=True)

    def waiting(self) -> "LineQuerySet":
        return self.filter(is_current=True, case=None, is_set_aside=False)


class Line(models.Model):
    """One imported row.

    Overlapping files repeat rows, and `key` says which lines are the same row. The newest of
    them that has not been undone is current, and only a current line's sources stand.
    """

    file = models.ForeignKey(Import, models.PROTECT, related_name="lines")
    row = models.PositiveIntegerField()
    contents = models.CharField(max_length=20, choices=Contents)
    key = models.CharField(max_length=32)
    digest = models.CharField(max_length=32, help_text="Equal digests mean nothing changed.")
    is_current = models.BooleanField(default=True)

    case = models.ForeignKey(Case, models.PROTECT, null=True, blank=True, related_name="lines")
    source = models.ForeignKey(
        Source, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    denial = models.ForeignKey(
        Source,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="Its word that no money has left, kept apart so that a remittance can end it.",
    )

    # What it says. A register row's other facts are in its source.
    says = models.CharField(max_length=10, choices=Says)
    intermediary = models.ForeignKey(
        Intermediary, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    case_number = models.BigIntegerField(null=True, blank=True)
    booking_reference = models.CharField("booking", max_length=REFERENCE_LENGTH, blank=True)
    authorisation_reference = models.CharField(
        "authorisation", max_length=REFERENCE_LENGTH, blank=True
    )
    case_reference = models.CharField(max_length=REFERENCE_LENGTH, blank=True)
    guest_name = models.CharField("guest", max_length=NAME_LENGTH, blank=True)
    minor = models.BigIntegerField(null=True, blank=True)
    currency = models.CharField(max_length=3, blank=True)
    day = models.DateField(null=True, blank=True)
    payment_reference = models.CharField(
        max_length=REFERENCE_LENGTH, blank=True, help_text="A trace number or a settlement run."
    )
    comment = models.TextField(blank=True)

    # A line that finds no one case.
    waits_because = models.CharField(max_length=200, blank=True)
    is_set_aside = models.BooleanField(default=False)
    settled_by = models.ForeignKey(
        USER, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    reason = models.TextField(blank=True)

    objects = LineQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["key"], name="line_key")] + [
            models.Index(
                fields=[name],
                condition=Q(is_current=True) & ~Q(contents=Contents.REGISTER),
                name=f"line_{name}"[:30],
            )
            for name in ("booking_reference", "authorisation_reference", "case_number")
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(is_current=True), name="one_current_line_per_row"
            )
        ]

    def __str__(self) -> str:
        return f"{self.file.name}, row {self.row}"

    def get_absolute_url(self) -> str:
        if self.contents == Contents.REGISTER:
            return reverse("import", args=[self.file_id])
        return reverse("line", args=[self.pk])

    @property
    def amount(self) -> Money | None:
        return None if self.minor is None else Money(self.minor, self.currency)

    @property
    def references(self) -> list[str]:
        return list(filter(None, (self.authorisation_reference, self.booking_reference)))

    @property
    def was_picked(self) -> bool:
        """A person put it on a case that was already there."""
        return bool(self.is_current and self.case_id and self.settled_by_id and self.case_number)

    @property
    def is_waiting(self) -> bool:
        return self.is_current and self.case_id is None and not self.is_set_aside
