"""Judge the body of a chat completion. A spoilt reply was still paid for, so its usage is kept."""

import re
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from cases.reading.document import Document
from cases.reading.model.outcomes import Reply
from cases.reading.model.schema import MARK, Answer
from cases.reading.model.stored import anchor

# Servers that ignore the schema leave the model's reasoning in, and wrap its JSON as Markdown.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", re.S)
_NO_COMPLETION = "The server's answer was not a chat completion."
_ENDINGS = {
    "content_filter": "The provider's content filter stopped the reply.",
    "length": "The reply was cut off at the token limit, which counts the model's reasoning. "
    "Raise MODEL_MAX_REPLY_TOKENS, or lower MODEL_REASONING_EFFORT.",
    "model_length": "The file is too long for the model.",
}
_START_NOT_SEEN = (
    "The model did not see the start of the request, so the server may have cut the file. "
    "Give it a longer context: for Ollama, set OLLAMA_CONTEXT_LENGTH."
)


class _Spoilt(Exception):
    pass


def read_completion(raw: str, document: Document) -> Reply:
    reply = Reply(raw=raw.replace("\0", "\ufffd"), content=None)
    try:
        completion = from_json(raw)
    except ValueError:
        return replace(reply, fault=_NO_COMPLETION)
    prompt = _count(completion, "prompt_tokens")
    # Gemini counts its reasoning in the total only.
    beyond_the_prompt = _count(completion, "total_tokens") - prompt
    reply = replace(
        reply,
        prompt_tokens=prompt,
        cached_tokens=_count(completion, "prompt_tokens_details", "cached_tokens"),
        cache_write_tokens=_count(completion, "prompt_tokens_details", "cache_write_tokens"),
        completion_tokens=max(_count(completion, "completion_tokens"), beyond_the_prompt),
    )
    try:
        return replace(reply, content=anchor(_answer(_content(completion)), document))
    except _Spoilt as fault:
        return replace(reply, fault=str(fault))


def _count(completion: Any, *path: str) -> int:
    count = completion
    for name in ("usage", *path):
        count = count.get(name) if isinstance(count, dict) else None
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0


def _content(completion: Any) -> str:
    try:
        choice = completion["choices"][0]
        if fault := _ENDINGS.get(choice.get("finish_reason")):
            raise _Spoilt(fault)
        if choice["message"].get("refusal"):
            raise _Spoilt("The model refused to read the file.")
        content = choice["message"].get("content") or ""
        if isinstance(content, list):  # Mistral's, with its reasoning as one of the chunks
            content = "".join(chunk["text"] for chunk in content if chunk["type"] == "text")
        return _WRAPPING.sub("", content).strip()
    except (AttributeError, LookupError, TypeError):
        raise _Spoilt(_NO_COMPLETION) from None


def _answer(content: str) -> Answer:
    if not content:
        raise _Spoilt("The reply was empty.")
    try:
        answer = Answer.model_validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise _Spoilt("The reply was not valid JSON.") from None
        raise _Spoilt("The reply did not follow the schema.") from None
    if MARK not in answer.mark.lower():
        raise _Spoilt(_START_NOT_SEEN)
    return answer
