"""Behaviours for the mock server that accept and refuse what each vendor documents."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from tests.support.model_server import completion, reply, status

SHARED = {"model", "messages", "response_format", "reasoning_effort", "temperature", "max_tokens"}
UNSUPPORTED_BY_AZURE = re.compile(r'"(maxItems|minItems|pattern|format|minimum|maximum|default)":')
REASONING_TOKENS = 3000
CHARACTERS_PER_TOKEN = 4


def openai_reasoning(content):
    def behave(exchange):
        body = exchange.received.body
        for name in body.keys() & {"max_tokens", "temperature"}:
            message = f"Unsupported parameter: '{name}' is not supported with this model."
            return status(400, code="unsupported_parameter", message=message)(exchange)
        if body.get("max_completion_tokens", 128_000) <= REASONING_TOKENS:
            return reply("", finish_reason="length")(exchange)
        return reply(content)(exchange)

    return behave


def azure(content):
    def behave(exchange):
        request = exchange.received
        address = urlsplit(request.path)
        is_deployment = re.fullmatch(r"/openai/deployments/\w+/chat/completions", address.path)
        is_dated = is_deployment and "api-version" in parse_qs(address.query)
        if not (is_dated or address.path == "/openai/v1/chat/completions"):
            return status(404, code="404", message="Resource not found")(exchange)
        if is_dated and "api-key" not in request.headers:
            return status(401)(exchange)
        if "store" in request.body or UNSUPPORTED_BY_AZURE.search(request.raw):
            return status(400)(exchange)
        return openai_reasoning(content)(exchange)

    return behave


def gemini(content):
    def behave(exchange):
        for name in exchange.received.body.keys() - SHARED:
            message = f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.'
            error = {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}
            return exchange.send(400, json.dumps([{"error": error}]).encode())
        usage = {"prompt_tokens": 1500, "completion_tokens": 250, "total_tokens": 4750}
        return reply(content, usage=usage)(exchange)

    return behave


def mistral(content):
    def behave(exchange):
        for name in exchange.received.body.keys() - SHARED:
            detail = {"loc": ["body", name], "msg": "Extra inputs are not permitted", "input": 1}
            error = {"object": "error", "message": {"detail": [detail]}, "code": None}
            return exchange.send(422, json.dumps(error).encode())
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Let me see."}]}
        return exchange.send(200, completion([thinking, {"type": "text", "text": content}]))

    return behave


def ollama(content, context=4096):
    """It drops the start of a prompt that does not fit, and answers as if nothing had happened."""

    def behave(exchange):
        prompt = "\n".join(message["content"] for message in exchange.received.body["messages"])
        seen = prompt[-context * CHARACTERS_PER_TOKEN :]
        mark = re.search(r'Set mark to "(\w+)"', seen)
        reply(json.dumps(json.loads(content) | {"mark": mark[1] if mark else ""}))(exchange)

    return behave
