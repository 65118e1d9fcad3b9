"""Agreements on file: the papers, what the readers propose, and what a supervisor confirmed."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from cases.models.base import REFERENCE_LENGTH, USER, Job, ReadingJob
from cases.models.parties import Intermediary, Property
from cases.models.reading import ModelCall, Original, WithScans
from ladder import kinds
from ladder.facts import Basis, Fact, Facts, Quote, StoredAsJson
from ladder.kinds import Kind
from ladder.periods import Period, spell_date
from ladder.values import CommissionRate, CommissionTerm


@dataclass(frozen=True)
class Answer:
    """One term and its source. With no value, the agreement states none."""

    value: CommissionTerm | CommissionRate | Period | None = None
    paper: int | None = None
    quote: Quote | None = None
    note: str = ""


@dataclass(frozen=True)
class Terms(StoredAsJson):
    """All that a supervisor confirms. With no `properties` it covers all."""

    commission_term: Answer = field(default_factory=Answer)
    pass_through_window: Answer = field(default_factory=Answer)
    claim_window: Answer = field(default_factory=Answer)
    starts_on: date | None = None
    ends_on: date | None = None
    properties: tuple[int, ...] = ()
    commission_rate: Answer = field(default_factory=Answer)

    @property
    def answers(self) -> dict[Kind[Any], Answer]:
        return {kind: getattr(self, kind.name) for kind in kinds.TERMS}

    @property
    def rate(self) -> CommissionRate | None:
        value = self.commission_rate.value
        return value if isinstance(value, CommissionRate) else None

    def as_facts(self, version: int) -> Facts:
        stated = (
            Fact(kind, answer.value, answer.quote, basis=Basis.PERSON)
            for kind, answer in (
                *self.answers.items(),
                (kinds.COMMISSION_RATE, self.commission_rate),
            )
            if answer.value
        )
        return Facts((*stated, Fact(kinds.AGREEMENT_VERSION, version)))


class Agreement(models.Model):
    """A distribution agreement. A clause read in one case's file never speaks for another case."""

    intermediary = models.ForeignKey(Intermediary, models.PROTECT, related_name="agreements")
    reference = models.CharField(max_length=REFERENCE_LENGTH)

    class Meta:
        ordering = ["reference"]
        constraints = [
            models.UniqueConstraint(fields=["intermediary", "reference"], name="agreement_unique")
        ]

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("agreement", args=[self.pk])


class Paper(ReadingJob, WithScans):
    """An agreement's document or a side letter, and what the readers found in it."""

    task_name = "cases.tasks.read_paper"
    activity = "Reading agreements"

    name = models.CharField(max_length=255)
    original = models.ForeignKey(Original, models.PROTECT, related_name="papers")
    text = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    proposal = models.JSONField(default=dict)
    call = models.ForeignKey(ModelCall, models.PROTECT, null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class VersionQuerySet(models.QuerySet["AgreementVersion"]):
    def standing(self) -> Self:
        return self.filter(status=AgreementVersion.Status.CONFIRMED)


class AgreementVersion(models.Model):
    """Only a draft's terms can change. Once confirmed, it stands or it is retired.

    One that `refunddesk setup` made has nobody who proposed or confirmed it.
    """

    class Status(models.TextChoices):
        DRAFT = "draft", "Waiting for a supervisor"
        CONFIRMED = "confirmed"
        RETIRED = "retired"
        DISCARDED = "discarded"

    agreement = models.ForeignKey(Agreement, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    papers = models.ManyToManyField(Paper, blank=True, related_name="versions")
    terms_json = models.JSONField("terms", default=dict, blank=True)
    properties = models.ManyToManyField(
        Property, blank=True, related_name="+", help_text="A copy from the terms, for access."
    )

    created_at = models.DateTimeField(default=timezone.now, editable=False)
    proposed_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    confirmed_at = models.DateTimeField(null=True, blank=True)
    confirmed_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    retired_at = models.DateTimeField(null=True, blank=True)
    retired_by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    retired_because = models.TextField(blank=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agreement", "number"], name="version_number_unique"),
            models.CheckConstraint(
                condition=~Q(status="confirmed")
                | Q(confirmed_by__isnull=False)
                | Q(proposed_by=None, confirmed_at__isnull=False),
                name="terms_confirmed_by_a_person_or_setup",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.agreement}, version {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("agreement-version", args=[self.pk])

    @cached_property
    def terms(self) -> Terms:
        return Terms.from_json(self.terms_json)

    @property
    def dates(self) -> str:
        first, last = self.terms.starts_on, self.terms.ends_on
        if first and last:
            return f"{spell_date(first)} to {spell_date(last)}"
        if first:
            return f"From {spell_date(first)}"
        return f"Until {spell_date(last)}" if last else "Any date"


class Preview(Job):
    """What confirming a draft with these terms would do to the register. It changes no case."""

    task_name = "cases.tasks.preview_terms"
    activity = "Previewing new terms"

    version = models.ForeignKey(AgreementVersion, models.PROTECT, related_name="previews")
    terms_json = models.JSONField("terms")
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    outcome = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Preview of {self.version}"


class CatchUp(Job):
    """A second look after terms changed, for cases that were being filed at that very moment."""

    task_name = "cases.tasks.catch_up"
    activity = "Applying changed terms"

    intermediary = models.ForeignKey(Intermediary, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Catch-up for {self.intermediary}"
