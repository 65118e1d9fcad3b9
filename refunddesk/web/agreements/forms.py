"""Adding an agreement, and answering for its terms."""

import re
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import QuerySet

from cases.agreements.proposed import Proposed
from cases.agreements.versions import attach
from cases.intermediaries.entries import LONGEST_SOURCE
from cases.intermediaries.wording import spell_rate
from cases.models import Agreement, AgreementVersion, Property
from cases.models.agreement import Answer, Terms
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from cases.values.mentions.percentages import percentages_in
from ladder import kinds
from ladder.facts import Quote
from ladder.kinds import Kind
from ladder.periods import LONGEST_COUNT, Period, Unit
from ladder.values import CommissionBase, CommissionRate, CommissionTerm
from refunddesk.web.agreements.clauses import QUESTIONS, Clause, clauses_for, term_of
from refunddesk.web.common.fact_forms import date_field
from refunddesk.web.common.file_fields import DocumentField
from refunddesk.web.common.forms import ReasonForm, note_field
from refunddesk.web.intermediaries.fields import BASES, RateField

STATES_NONE = "none"
_COMMISSION_ANSWERS = {
    CommissionTerm.RETAINED.value: "Retained: the intermediary keeps it",
    CommissionTerm.REBATED.value: "Rebated: the intermediary gives it up",
}


class NewAgreementForm(forms.Form):
    intermediary = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"list": "intermediaries", "autocomplete": "off"}),
        help_text="Pick one, or type a new name as your register spells it.",
    )
    reference = forms.CharField(
        label="Reference or short name",
        max_length=REFERENCE_LENGTH,
        help_text="The reference of an agreement on file makes this a new version of it.",
    )
    entry = DocumentField(
        label="Document (optional)",
        required=False,
        help_text="The whole agreement, as PDF, Word, mail, web page, text or scan.",
    )


class RetireForm(forms.Form):
    reason = note_field("What was wrong with it?")


class ChooseAgreementForm(ReasonForm):
    def __init__(self, agreements: QuerySet[Agreement], data: Any = None) -> None:
        super().__init__(data, auto_id="agreement-%s")
        self.fields["agreement"] = forms.ModelChoiceField(agreements, empty_label="Choose…")
        self.order_fields(["agreement"])


class AnswerForm(forms.Form):
    """One term, and where it is stated."""

    count = forms.IntegerField(required=False, min_value=1, max_value=LONGEST_COUNT)
    clause = forms.CharField(required=False)
    words = forms.CharField(
        label="Paste another clause of the document",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2}),
    )
    letter = DocumentField(label="Or attach a side letter", required=False)
    note = note_field("Or say where it is stated", required=False)

    def __init__(self, kind: Kind[Any], proposed: Proposed, data: Any, files: Any) -> None:
        super().__init__(data, files, prefix=kind.name)
        self.title, self.question = QUESTIONS[kind]
        self.is_window = kind.holds is Period
        self.proposed = answer = proposed.answers[kind]
        self.is_carried_over = proposed.amends and proposed.amends.terms.answers[kind] == answer
        self._papers = proposed.papers
        self.clauses = clauses_for(kind, proposed.papers, answer)
        values = (
            {unit.value: unit.value for unit in Unit} if self.is_window else _COMMISSION_ANSWERS
        )
        self.fields["value"] = forms.ChoiceField(
            choices={"": "Choose…", **values, STATES_NONE: "The agreement states none"},
            widget=forms.Select({"aria-label": self.title}),
        )
        self.fields["count"].widget.attrs["aria-label"] = f"{self.title}: how many"
        if answer:
            self.initial.update(self._initial_from(answer))

    def _initial_from(self, answer: Answer) -> dict[str, Any]:
        source = next((each.key for each in self.clauses if each.is_source_of(answer)), "")
        initial = {"value": answer.value or STATES_NONE, "clause": source, "note": answer.note}
        if isinstance(answer.value, Period):
            return initial | {"value": answer.value.unit, "count": answer.value.count}
        return initial

    @property
    def chosen(self) -> Clause | None:
        return next((each for each in self.clauses if each.key == self["clause"].value()), None)

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        value: CommissionTerm | Period | None = None
        if data["value"] != STATES_NONE:
            if self.is_window and not data["count"]:
                raise forms.ValidationError({"count": f"Say how many {data['value']}."})
            window = self.is_window and Period(data["count"], Unit(data["value"]))
            value = window or CommissionTerm(data["value"])
        paper, quote = self._source()
        if value and not (paper or data["letter"] or data["note"]):
            raise forms.ValidationError(
                "Pick its clause, attach a side letter, or say where this term is stated."
            )
        # A clause that stays ticked from the proposal is no source for "states none".
        self._answer = Answer(value, paper, quote if value else None, data["note"])

    def _source(self) -> tuple[int | None, Quote | None]:
        if not (words := self.cleaned_data["words"]):
            return (self.chosen.paper.pk, self.chosen.quote) if self.chosen else (None, None)
        for paper in self._papers:
            if found := re.search(r"\s+".join(map(re.escape, words.split())), paper.text, re.I):
                return paper.pk, Quote(found[0], *found.span())
        raise forms.ValidationError(
            {"words": "These words are not in the document. Copy them from the text beside this."}
        )

    def answer(self, version: AgreementVersion) -> Answer:
        """A side letter sent with the form is stored, and becomes the source."""
        if letter := self.cleaned_data["letter"]:
            return replace(self._answer, paper=attach(version=version, entry=letter).pk, quote=None)
        return self._answer


class RateForm(forms.Form):
    prefix = "rate"

    per_cent = RateField(label="Per cent (optional)")
    base = forms.ChoiceField(label="Of", choices=BASES, required=False)
    note = forms.CharField(label="Where it is stated", required=False, max_length=LONGEST_SOURCE)

    def __init__(self, proposed: Proposed, data: Any) -> None:
        answer = proposed.terms.commission_rate
        super().__init__(data, initial={"note": answer.note})
        self.term = term_of(kinds.COMMISSION_RATE, answer, proposed.papers)
        if rate := proposed.terms.rate:
            self.initial.update(per_cent=spell_rate(rate.per_cent), base=rate.base)
        if answer.quote:
            self.fields["note"].label = "Where it is stated, if not in this clause"

    def clean(self) -> None:
        if (answer := self.answer()).value and not (answer.quote or answer.note):
            self.add_error("note", "Say where this rate is stated.")

    def answer(self) -> Answer:
        """A clause that states the rate is its source."""
        data = self.cleaned_data
        if data.get("per_cent") is None:
            return Answer(note=data.get("note", ""))
        base = CommissionBase(data.get("base") or CommissionBase.REFUND)
        rate = CommissionRate(data["per_cent"], base)
        for clause in self.term.clauses:
            if clause.quote and rate.per_cent in percentages_in(clause.quote.text):
                return Answer(rate, clause.paper.pk, clause.quote, data.get("note", ""))
        return Answer(rate, note=data.get("note", ""))


class TermsForm(forms.Form):
    starts_on = date_field("First day (optional)", required=False)
    ends_on = date_field("Last day (optional)", required=False)
    properties = forms.ModelMultipleChoiceField(
        Property.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none for all properties, including any added later.",
    )

    def __init__(
        self, version: AgreementVersion, proposed: Proposed, data: Any = None, files: Any = None
    ) -> None:
        terms = proposed.terms
        scope = ("starts_on", "ends_on", "properties")
        super().__init__(data, files, initial={name: getattr(terms, name) for name in scope})
        self._version = version
        self.rate = RateForm(proposed, data)
        self.answers = [AnswerForm(kind, proposed, data, files) for kind in kinds.TERMS]
        if proposed.amends:
            # Left empty, an amendment would rewrite the terms of every earlier booking.
            self.fields["starts_on"] = date_field("First day")

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(form.is_valid() for form in (*self.answers, self.rate))])

    def clean(self) -> None:
        first, last = self.cleaned_data.get("starts_on"), self.cleaned_data.get("ends_on")
        if first and last and last < first:
            self.add_error("ends_on", "The last day is before the first.")

    def terms(self) -> Terms:
        commission, to_pay, to_claim = (form.answer(self._version) for form in self.answers)
        data = self.cleaned_data
        properties = tuple(sorted(each.pk for each in data["properties"]))
        scope = data["starts_on"], data["ends_on"], properties
        return Terms(commission, to_pay, to_claim, *scope, self.rate.answer())
