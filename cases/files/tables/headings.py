"""Tell the name of a column from a value or a title."""

import re
import unicodedata
from collections.abc import Sequence

# Amounts, dates and references have digits like these; "Address 2" and "VAT 20%" do not.
VALUE = re.compile(r"^\W*\d[\W\d]*$|\d{3}|\d[.,/:-]\d")

# English, German, French, Spanish, Portuguese, Italian and Dutch, without their accents.
_MONEY = """
    amount balance charge commission credit debit fee gross net paid price refund refunded total
    value brutto erstattung gesamt haben netto provision saldo soll summe umsatz brut montant
    remboursement solde abono bruto cargo comision importe monto neto reembolso comissao credito
    debito liquido montante valor avere commissione dare importo lordo rimborso totale commissie
    terugbetaling totaal
"""
_OTHER = """
    booking currency date description details document guest id invoice name no number ref
    reference reservation status type anreise beleg buchung gast kunde nr referenz reisender
    verwendungszweck wahrung arrivee client devise facture libelle nom numero statut cliente
    concepto descripcion divisa estado factura fecha huesped localizador moneda nombre referencia
    reserva tipo beneficiario data descricao descritivo documento fatura hospede moeda nome
    causale descrizione fattura ospite prenotazione riferimento stato valuta boeking factuur
    kenmerk klant munt naam omschrijving referentie reservering
"""
# German and Dutch join words, so these count at the end of one too.
_MONEY_ENDINGS = ("betrag", "bedrag", "preis", "prijs")
_OTHER_ENDINGS = ("datum", "nummer")
_MONEY_WORDS, _OTHER_WORDS = frozenset(_MONEY.split()), frozenset(_OTHER.split())


def names_money(cell: str) -> bool:
    return any(word in _MONEY_WORDS or word.endswith(_MONEY_ENDINGS) for word in _words(cell))


def known_headings(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if names_money(cell) or _names_other(cell))


def header_score(cells: Sequence[str]) -> int:
    values = sum(1 for cell in cells if VALUE.search(cell))
    names = sum(1 for cell in cells if any(map(str.isalpha, cell)) and not VALUE.search(cell))
    # "Property:" introduces a value, unless every column is headed that way.
    captions = sum(1 for cell in cells if cell.endswith(":"))
    return names - values - (captions if captions < names else 0)


def _names_other(cell: str) -> bool:
    return any(word in _OTHER_WORDS or word.endswith(_OTHER_ENDINGS) for word in _words(cell))


def _words(cell: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", cell[:200].casefold()).encode("ascii", "ignore")
    return re.findall("[a-z]+", plain.decode())
