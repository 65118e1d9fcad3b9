"""The case page's panel on which agreement its terms come from."""

from typing import Any

from django import template
from django.template import RequestContext

from cases.agreements.versions import agreements_in_force
from cases.models import AgreementVersion, Case
from ladder import kinds
from ladder.reasons import Cause
from refunddesk.web.agreements.forms import ChooseAgreementForm

register = template.Library()


@register.inclusion_tag("agreements/panel.html", takes_context=True)
def case_agreement(context: RequestContext, case: Case) -> dict[str, Any]:
    facts = case.current().facts
    versions = AgreementVersion.objects.select_related("agreement")
    on_file = agreements_in_force(case.intermediary_id)
    causes = {doubt.cause for doubt in facts.doubts}
    may_choose = context["supervising"] and len(on_file) > 1
    return {
        "case": case,
        "version": versions.filter(pk__in=facts.values(kinds.AGREEMENT_VERSION)).first(),
        "on_file": on_file,
        "has_own_terms": any(map(facts.of, kinds.TERMS)),
        "is_ambiguous": Cause.SEVERAL_AGREEMENTS in causes,
        "is_undated": Cause.VERSION_UNKNOWN in causes,
        "may_act": context["may_act"],
        "form": may_choose and (context.get("agreement_form") or ChooseAgreementForm(on_file)),
    }
