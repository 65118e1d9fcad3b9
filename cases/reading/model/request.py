"""What is sent: fixed instructions first, so that servers can cache them, then the sentences."""

import hashlib
import json
from itertools import groupby
from typing import Any

from cases.assets import FIXTURES, fixture
from cases.reading.document import Document, Sentence
from cases.reading.model.masking import mask
from cases.reading.model.schema import Answer, answer_schema

INSTRUCTIONS = (FIXTURES / "model" / "instructions.txt").read_text(encoding="utf-8").strip()
_EXAMPLE = fixture("model/example.toml")
_EXAMPLE_REPLY = {name: _EXAMPLE["reply"].get(name, []) for name in Answer.model_fields}
OPENING = (
    {"role": "system", "content": INSTRUCTIONS},
    {"role": "user", "content": _EXAMPLE["file"]},
    {"role": "assistant", "content": Answer.model_validate(_EXAMPLE_REPLY).model_dump_json()},
)
RESPONSE_FORMAT = {
    "type": "json_schema",
    "json_schema": {"name": "facts", "strict": True, "schema": answer_schema()},
}
_FIXED = json.dumps([OPENING, RESPONSE_FORMAT], sort_keys=True)
REQUEST_VERSION = hashlib.sha256(_FIXED.encode()).hexdigest()[:12]

MAX_REPLY_TOKENS = 1200
# English runs to about four characters a token; figures and references run to fewer.
_CHARACTERS_PER_TOKEN = 3


def request_body(document: Document) -> dict[str, Any]:
    """Everything but the model's name and the cap on its reply."""
    return {
        "messages": [*OPENING, {"role": "user", "content": numbered(document)}],
        "response_format": RESPONSE_FORMAT,
        "store": False,
    }


def numbered(document: Document) -> str:
    """Each line of the file starts with its number, so none can pass for the name of a part."""
    lines = []
    for place, sentences in groupby(document.sentences, key=_place):
        lines.append(f"# {place}")
        lines.extend(f"[{sentence.number}] {mask(sentence.words)}" for sentence in sentences)
    return "\n".join(lines)


def estimate_tokens(document: Document, max_reply_tokens: int = MAX_REPLY_TOKENS) -> int:
    """A generous figure for the prompt, plus the cap on the reply."""
    prompt = len(_FIXED) + len(numbered(document).encode(errors="replace"))
    return prompt // _CHARACTERS_PER_TOKEN + max_reply_tokens


def _place(sentence: Sentence) -> str:
    part = sentence.part or "unplaced"
    return f"{part}, quoted mail" if sentence.quoted else part
