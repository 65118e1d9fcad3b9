"""A reply as it is kept, tied to the text so that it outlives the numbering of the sentences."""

from typing import Any

from pydantic import ConfigDict, model_validator

from cases.reading.document import Document, Sentence
from cases.reading.model.schema import Cited, Findings


class StoredReply(Findings):
    """`spans` are those of the numbered sentences, as the file was divided at the time."""

    model_config = ConfigDict(extra="ignore")

    spans: list[tuple[int, int]] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_list_for_each_kind(cls, stored: Any) -> Any:
        """As version 0.1.0 kept them."""
        if not isinstance(stored, dict) or "facts" in stored:
            return stored
        lists = dict(stored)
        return {
            "spans": lists.pop("spans", None),
            "credits": list(map(_payment, lists.pop("credits", ()))),
            "demands": list(map(_without_nulls, lists.pop("demands", ()))),
            "facts": [_statement(name, entry) for name in lists for entry in lists[name]],
        }

    def cited(self, entry: Cited, document: Document) -> Sentence | None:
        if self.spans is None:
            return document.sentence(entry.sentence)
        if not 1 <= entry.sentence <= len(self.spans):
            return None
        start, end = self.spans[entry.sentence - 1]

        def overlap(sentence: Sentence) -> int:
            return min(end, sentence.quote.end) - max(start, sentence.quote.start)

        return max(
            (each for each in document.sentences if overlap(each) > 0), key=overlap, default=None
        )


def anchor(findings: Findings, document: Document) -> str:
    spans = [(sentence.quote.start, sentence.quote.end) for sentence in document.sentences]
    return StoredReply(**dict(findings), spans=spans).model_dump_json()


def _statement(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    fields = ("value", "amount", "currency", "date", "count", "unit", "topic")
    value = " ".join(str(entry[field]) for field in fields if field in entry)
    return {"sentence": entry["sentence"], "kind": name.removesuffix("s"), "value": value}


def _payment(entry: dict[str, Any]) -> dict[str, Any]:
    payment = _without_nulls(entry)
    payment["amount"] += f" {payment.pop('currency')}"
    return payment


def _without_nulls(entry: dict[str, Any]) -> dict[str, Any]:
    return {field: "" if value is None else value for field, value in entry.items()}
