"""One short-paid case in several languages, each with the reply of a model that reads it well."""

from dataclasses import dataclass

from cases.reading.pipeline import shown_to_model
from tests.support.replies import reply_with


@dataclass(frozen=True)
class ForeignCase:
    """Each paragraph says one thing, in the same order in every language."""

    currency: str
    sums: tuple
    paragraphs: str

    @property
    def text(self):
        return "\n\n".join(line.strip() for line in self.paragraphs.strip().splitlines())

    def reply(self, credited=None, more=(), **changes):
        owed, received = (f"{each} {self.currency}" for each in self.sums)
        said = {
            "case_reference": (0, "RC-7001"),
            "booking_reference": (1, "BK-55120"),
            "intermediary_name": (1, "Norvia"),
            "booking_model": (2, "property-collect"),
            "guest_paid": (2, owed),
            "authorised": (3, owed),
            "settlement": (4, "sent"),
            "remitted": (4, owed),
            "remitted_on": (4, "2026-08-11"),
            "commission_term": (5, "rebated"),
            "pass_through_window": (6, "14 days"),
            "claim_window": (7, "3 months"),
        }
        facts = [
            (self.number(at), kind, changes.get(kind, value)) for kind, (at, value) in said.items()
        ]
        facts += [(self.number(at), kind, value) for at, kind, value in more]
        return reply_with(*facts, credits=[(self.number(8), credited or received)])

    def number(self, paragraph):
        start = self.text.index(self.text.split("\n\n")[paragraph])
        sentences = shown_to_model(self.text).sentences
        return next(each.number for each in sentences if each.quote.end > start)


CASES = {
    "German": ForeignCase(
        "EUR",
        ("1240.00", "1100.00"),
        """
        Erstattungsfall RC-7001
        Die Buchung BK-55120 kam über den Vermittler Norvia.
        Der Gast hat 1.240,00 € direkt an das Hotel gezahlt.
        Wir haben eine Erstattung von 1.240,00 € genehmigt.
        Am 11. August 2026 haben wir 1.240,00 € an den Vermittler überwiesen.
        Bei einer Stornierung entfällt die Provision.
        Der Vermittler zahlt dem Gast binnen 14 Tagen nach unserer Überweisung.
        Ansprüche sind binnen 3 Monaten nach der Überweisung zu erheben.
        Laut Beleg wurden dem Gast 1.100,00 € gutgeschrieben.
        """,
    ),
    "French": ForeignCase(
        "EUR",
        ("1240.00", "1100.00"),
        """
        Dossier de remboursement RC-7001
        La réservation BK-55120 a été faite par l'agence Norvia.
        Le client a payé 1 240,00 € directement à l'hôtel.
        Nous avons autorisé un remboursement de 1 240,00 €.
        Le 11 août 2026, nous avons viré 1 240,00 € à l'agence.
        Aucune commission n'est due en cas d'annulation.
        L'agence rembourse le client dans les 14 jours suivant notre virement.
        Toute réclamation se fait dans les 3 mois suivant le virement.
        Selon l'avis, le client a été crédité de 1 100,00 €.
        """,
    ),
    "Polish": ForeignCase(
        "PLN",
        ("1240.00", "1100.00"),
        """
        Sprawa zwrotu RC-7001
        Rezerwacji BK-55120 dokonano przez pośrednika Norvia.
        Gość zapłacił hotelowi 1 240,00 zł przy rezerwacji.
        Zatwierdziliśmy zwrot w wysokości 1 240 złotych.
        Dnia 11 sierpnia 2026 roku przelaliśmy pośrednikowi 1 240,00 zł w całości.
        W razie anulowania prowizja nie przysługuje.
        Pośrednik wypłaca zwrot gościowi w ciągu 2 tygodni od naszego przelewu.
        Roszczenia zgłasza się w ciągu 3 miesięcy od przelewu.
        Według potwierdzenia gość otrzymał 1 100,00 zł na kartę.
        """,
    ),
    "Japanese": ForeignCase(
        "JPY",
        ("124000", "110000"),
        """
        返金案件 RC-7001
        予約BK-55120は代理店Norviaを通じて行われました。
        お客様はホテルに124,000円を支払いました。
        当ホテルは１２４０００円の返金を承認しました。
        2026年8月11日に代理店へ124,000円を送金しました。
        キャンセルの場合、手数料は返還されます。
        代理店は送金から14日以内にお客様へ返金します。
        請求は送金から3か月以内に行うものとします。
        通知によると、お客様に110,000円が返金されました。
        """,
    ),
}
