"""Judge the body of a chat completion. A spoilt reply was still paid for, so its usage is kept."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from cases.reading.document import Document
from cases.reading.model.outcomes import Reply
from cases.reading.model.proposals import anchor
from cases.reading.model.schema import Answer

# Servers that ignore the schema tend to wrap their JSON as Markdown.
_FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
_Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _PromptDetails(BaseModel):
    cached_tokens: _Count | None = None


class _Usage(BaseModel):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    prompt_tokens_details: _PromptDetails | None = None


class _Billed(BaseModel):
    usage: _Usage


class _Spoilt(Exception):
    pass


def read_completion(raw: str, document: Document) -> Reply:
    usage = _usage(raw)
    reply = Reply(
        raw=raw.replace("\0", "\ufffd"),
        content=None,
        prompt_tokens=usage.prompt_tokens or 0,
        cached_tokens=(usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0,
        completion_tokens=usage.completion_tokens or 0,
    )
    try:
        return replace(reply, content=anchor(_answer(raw), document))
    except _Spoilt as fault:
        return replace(reply, fault=str(fault))


def _usage(raw: str) -> _Usage:
    with suppress(ValidationError):
        return _Billed.model_validate_json(raw).usage
    return _Usage()


def _answer(raw: str) -> Answer:
    try:
        choice = _Completion.model_validate_json(raw).choices[0]
    except ValidationError:
        raise _Spoilt("The server's answer was not a chat completion.") from None
    if choice.message.refusal:
        raise _Spoilt("The model refused to read the file.")
    if choice.finish_reason == "content_filter":
        raise _Spoilt("The provider's content filter stopped the reply.")
    if choice.finish_reason == "length":
        raise _Spoilt("The reply was cut off at the token limit.")
    content = _FENCE.sub("", choice.message.content or "").strip()
    if not content:
        raise _Spoilt("The reply was empty.")
    try:
        return Answer.model_validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise _Spoilt("The reply was not valid JSON.") from None
        raise _Spoilt("The reply did not follow the schema.") from None
