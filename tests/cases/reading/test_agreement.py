from datetime import date
from decimal import Decimal

import pytest

from cases.reading import agreement
from cases.reading.agreement import (
    PROPOSED_TERMS,
    Amendment,
    Proposal,
    agreement_facts,
    candidate_clauses,
    read_agreement,
)
from ladder import kinds
from ladder.periods import Period, Unit
from ladder.reasons import Cause
from ladder.values import CommissionBase, CommissionRate, CommissionTerm
from tests.support.agreements import POLISH, RATE, TO_PAY, agreement_text
from tests.support.replies import reply_with

# Each says: 13%, rebated, 12 working days to pay and 5 months to claim, beside two decoys.
AGREEMENTS = {
    "de": """Der Vermittler erhält für jede Buchung 13 % Provision.
Bei verspäteter Zahlung fallen 8 % Zinsen an.
Wird ein Aufenthalt storniert, ist die Provision an das Hotel zurückzuzahlen.
Das Hotel begleicht Rechnungen binnen 20 Tagen nach Rechnungsdatum.
Der Vermittler zahlt Erstattungen binnen zwölf Werktagen nach Geldeingang an den Gast aus.
Das Hotel kann Fehlbeträge binnen fünf Monaten nach seiner Überweisung geltend machen.""",
    "fr": """L'Agence reçoit une commission de 13 % sur chaque séjour.
Les retards portent intérêt à 8 %.
Si le séjour est annulé, l'Agence rend sa commission à l'Hôtel.
L'Hôtel règle les factures dans les 20 jours de leur date.
L'Agence rembourse le client dans les douze jours ouvrés suivant le virement de l'Hôtel.
L'Hôtel peut réclamer tout écart dans les cinq mois suivant son virement.""",
    "es": """La Agencia cobrará una comisión del 13 % por cada estancia.
Los retrasos generan un interés del 8 %.
Si se cancela la estancia, la Agencia devolverá su comisión al Hotel.
El Hotel pagará las facturas en 20 días desde su emisión.
La Agencia reembolsará al cliente en doce días hábiles desde la transferencia del Hotel.
El Hotel podrá reclamar cualquier diferencia en cinco meses desde su transferencia.""",
    "pt": """A Agência recebe 13% de comissão por cada estadia.
Os atrasos vencem juros de 8%.
Se a estadia for cancelada, a Agência devolve a comissão ao Hotel.
O Hotel paga as faturas em 20 dias a contar da emissão.
A Agência reembolsa o cliente em doze dias úteis após a transferência do Hotel.
O Hotel pode reclamar qualquer diferença em cinco meses a contar da sua transferência.""",
    "it": """L'Agenzia riceve una provvigione del 13% su ogni soggiorno.
Sui ritardi sono dovuti interessi dell'8%.
Se il soggiorno è annullato, l'Agenzia restituisce la provvigione all'Hotel.
L'Hotel paga le fatture entro 20 giorni dalla data della fattura.
L'Agenzia rimborsa il cliente entro dodici giorni lavorativi dal bonifico dell'Hotel.
L'Hotel può contestare ogni differenza entro cinque mesi dal proprio bonifico.""",
    "nl": """De Agent krijgt 13% commissie over ieder verblijf.
Bij te late betaling geldt 8% rente.
Wordt een verblijf geannuleerd, dan betaalt de Agent de commissie aan het Hotel terug.
Het Hotel betaalt facturen binnen 20 dagen na factuurdatum.
De Agent betaalt de gast binnen twaalf werkdagen na de overboeking van het Hotel terug.
Het Hotel kan een tekort binnen vijf maanden na zijn overboeking claimen.""",
}


def values(proposal):
    return [proposal[kind].value for kind in PROPOSED_TERMS]


@pytest.mark.parametrize("language", AGREEMENTS)
def test_every_term_is_proposed_in_each_language(language):
    proposal = read_agreement(AGREEMENTS[language])
    assert (proposal.language, proposal.amendment) == (language, None)
    assert values(proposal) == [
        CommissionTerm.REBATED,
        Period(12, Unit.WORKING_DAYS),
        Period(5, Unit.MONTHS),
        CommissionRate(Decimal(13)),
    ]
    assert Proposal.from_json(proposal.to_json()) == proposal


@pytest.mark.parametrize(
    "text",
    [
        "Nachtrag Nr. 3\n\nDiese Änderung gilt ab dem 1. Juni 2026 für alle neuen Buchungen.",
        "Avenant n° 3\n\nCette modification prend effet le 1er juin 2026 pour tous les séjours.",
        "Adenda tercera\n\nEste cambio entrará en vigor el 1 de junio de 2026 para las reservas.",
        "Terceiro aditamento\n\nEsta alteração produz efeitos a partir de 1 de junho de 2026.",
        "Addendum n. 3\n\nLa presente modifica ha effetto dal 1° giugno 2026 per le prenotazioni.",
        "Addendum 3\n\nDeze wijziging geldt met ingang van 1 juni 2026 voor alle boekingen.",
    ],
)
def test_an_amendment_is_recognised_with_its_first_day(text):
    assert read_agreement(text).amendment == Amendment(date(2026, 6, 1))


def test_two_rates_are_left_for_a_person():
    text = agreement_text("Commission is 10% on rooms.", "Commission is 14% on suites.")
    rate = read_agreement(text)[kinds.COMMISSION_RATE]
    assert (rate.value, len(rate.clauses)) == (None, 2)


def test_a_value_comes_with_the_words_that_may_qualify_it():
    text = agreement_text(TO_PAY.replace(".", ", lunar new year aside."))
    window = read_agreement(text)[kinds.PASS_THROUGH_WINDOW]
    assert (window.value, window.unaccounted) == (Period(21), "lunar new year aside")


def test_another_language_is_named_and_nothing_is_proposed():
    proposal = read_agreement(POLISH)
    assert (proposal.language_name, values(proposal)) == ("Polish", [None] * 4)
    assert proposal.is_worth_a_model
    doubts = agreement_facts(POLISH).doubts
    assert {(doubt.cause, doubt.detail) for doubt in doubts} == {(Cause.OTHER_LANGUAGE, "Polish")}


def test_the_model_is_shown_all_of_another_language_up_to_a_limit(monkeypatch):
    lines = POLISH.split("\n\n")
    assert [each.words for each in candidate_clauses(POLISH).sentences] == lines
    monkeypatch.setattr(agreement, "MOST_SHOWN", len(lines[0]))
    assert [each.words for each in candidate_clauses(POLISH).sentences] == lines[:1]


def test_a_proposal_stored_with_no_language_or_rate_still_opens():
    window = {"clauses": [], "value": {"count": 21, "unit": "days"}, "model_only": False}
    stored = Proposal.from_json({"suggestions": {"claim_window": window}, "amendment": None})
    assert values(stored) == [None, None, Period(21), None]
    assert not stored.is_in_another_language


def test_a_model_proposes_the_terms_of_another_language():
    reply = reply_with(
        (1, "commission_rate", "12% of booking"), (2, "pass_through_window", "14 days")
    )
    proposal = read_agreement(POLISH, reply)
    rate = proposal[kinds.COMMISSION_RATE]
    assert rate.value == CommissionRate(Decimal(12), CommissionBase.BOOKING)
    assert rate.model_only
    assert proposal[kinds.PASS_THROUGH_WINDOW].value == Period(14)


def test_a_model_that_agrees_on_the_rate_may_give_its_base():
    reply = reply_with((1, "commission_rate", "12.5% of booking"))
    rate = read_agreement(agreement_text(RATE), reply)[kinds.COMMISSION_RATE]
    assert rate.value == CommissionRate(Decimal("12.5"), CommissionBase.BOOKING)
