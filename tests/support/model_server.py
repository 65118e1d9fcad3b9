"""A loopback stand-in for an OpenAI-compatible server.

    with ModelServer(status(429, {"retry-after": "1"}), reply(content)) as server:
        ask(server.settings(), document)
    assert len(server.requests) == 1

Each request takes the next behaviour of the script; after that, `server.default` answers.
`tests.support.replies` builds the content of replies.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cases.reading.model.client import ModelSettings
from tests.support.replies import empty_reply, right_reply

__all__ = ["ModelServer", "empty_reply", "right_reply"]

USAGE = {
    "prompt_tokens": 1500,
    "completion_tokens": 250,
    "prompt_tokens_details": {"cached_tokens": 1024},
}


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    raw: str

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def sentences(self):
        """The case file, as the model sees it."""
        return self.body["messages"][-1]["content"]


class _Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.received = Request(self.path, headers, raw)
        with suppress(ConnectionError):
            self.server.next_behaviour(self.received)(self)

    def begin(self, code, length, headers=None):
        self.send_response(code)
        fixed = {"content-type": "application/json", "content-length": length}
        for name, value in (fixed | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()

    def send(self, code, body, headers=None):
        self.begin(code, len(body), headers)
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, *script, default=None):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.base_url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.script = deque(script)
        self.default = default or reply(empty_reply())
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def settings(self, **changes):
        usual = {"model": "mock", "base_url": self.base_url, "api_key": "sk-mock-0123456789"}
        return ModelSettings(**usual | changes)

    def next_behaviour(self, request):
        with self._lock:
            self.requests.append(request)
            return self.script.popleft() if self.script else self.default


def completion(content, *, finish_reason="stop", refusal=None, usage=USAGE):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}).encode()


def reply(content, **details):
    """`content` is the reply's text, or a function from the Request to it."""

    def behave(exchange):
        text = content(exchange.received) if callable(content) else content
        exchange.send(200, completion(text, **details))

    return behave


def right_replies(cases):
    """Answer each (text, planted facts) pair rightly, knowing it by its case reference."""
    contents = {planted["case"]: right_reply(text, planted) for text, planted in cases}
    return reply(lambda request: next(v for k, v in contents.items() if k in request.sentences))


def status(code, /, headers=None, **error):
    """`error` fills the error object, as in `status(429, type="insufficient_quota")`."""
    body = json.dumps({"error": {"message": "Scripted failure.", **error}}).encode()
    return lambda exchange: exchange.send(code, body, headers)


def refusal():
    return reply(None, refusal="I cannot help with that.")


def cut_off():
    return reply('{"facts": [{"sent', finish_reason="length")


def rubbish(body=b"<html>Welcome to the guest Wi-Fi</html>"):
    """A 200 whose body is no completion. For a completion of bad JSON, use `reply("...")`."""
    return lambda exchange: exchange.send(200, body)


def hang():
    return lambda exchange: exchange.server.closing.wait()


def held(release):
    """Answer only once the `release` event is set."""

    def behave(exchange):
        release.wait()
        exchange.server.default(exchange)

    return behave


def drop():
    """Close the connection half-way through the body."""

    def behave(exchange):
        exchange.begin(200, 1000)
        exchange.wfile.write(b'{"choices": ')

    return behave


def trickle(seconds_per_byte=0.02):
    """Never finish, and never pause long enough for a read to time out."""

    def behave(exchange):
        exchange.begin(200, 10**6)
        while not exchange.server.closing.wait(seconds_per_byte):
            exchange.wfile.write(b" ")

    return behave
