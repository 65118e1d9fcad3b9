"""Judge the body of a chat completion. A spoilt reply was still paid for, so its usage is kept."""

import re
from dataclasses import replace

from openai.types.chat import ChatCompletion
from pydantic import ValidationError
from pydantic_core import from_json

from cases.reading.document import Document
from cases.reading.model.outcomes import Reply
from cases.reading.model.proposals import anchor
from cases.reading.model.schema import Answer

# Servers that ignore the schema tend to wrap their JSON as Markdown.
_FENCE = re.compile(r"\A\s*```(?:json)?|```\s*\Z")
_NO_COMPLETION = "The server's answer was not a chat completion."


class _Spoilt(Exception):
    pass


def read_completion(raw: str, document: Document) -> Reply:
    reply = Reply(raw=raw.replace("\0", "\ufffd"), content=None)
    try:
        # Unvalidated, as the package does it: other servers leave out fields that OpenAI requires.
        completion = ChatCompletion.construct(**from_json(raw))
    except (ValueError, TypeError):
        return replace(reply, fault=_NO_COMPLETION)
    usage = completion.usage
    reply = replace(
        reply,
        prompt_tokens=_count(usage, "prompt_tokens"),
        cached_tokens=_count(getattr(usage, "prompt_tokens_details", None), "cached_tokens"),
        completion_tokens=_count(usage, "completion_tokens"),
    )
    try:
        return replace(reply, content=anchor(_answer(completion), document))
    except _Spoilt as fault:
        return replace(reply, fault=str(fault))


def _count(usage: object, name: str) -> int:
    count = getattr(usage, name, None)
    return count if isinstance(count, int) and 0 <= count < 2**31 else 0


def _answer(completion: ChatCompletion) -> Answer:
    try:
        choice = completion.choices[0]
        content = _FENCE.sub("", choice.message.content or "").strip()
    except (AttributeError, LookupError, TypeError):
        raise _Spoilt(_NO_COMPLETION) from None
    if choice.message.refusal:
        raise _Spoilt("The model refused to read the file.")
    if choice.finish_reason == "content_filter":
        raise _Spoilt("The provider's content filter stopped the reply.")
    if choice.finish_reason == "length":
        raise _Spoilt("The reply was cut off at the token limit.")
    if not content:
        raise _Spoilt("The reply was empty.")
    try:
        return Answer.model_validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise _Spoilt("The reply was not valid JSON.") from None
        raise _Spoilt("The reply did not follow the schema.") from None
