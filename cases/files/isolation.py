"""Run a parser in a process of its own, so that its crash or hang costs only one file.

This uses subprocess because multiprocessing refuses to start from Celery's daemonic workers,
and forking a threaded server is unsafe. It contains accidents; it is not a security sandbox.
"""

import logging
import os
import pickle
import pkgutil
import subprocess
import sys
import traceback
from contextlib import suppress
from typing import Any

from cases.files import limits
from cases.files.errors import Unreadable

logger = logging.getLogger(__name__)

_TOO_HEAVY = (
    "The file is damaged, or needs more memory to read than is allowed. "
    "Save a fresh or smaller copy and upload that."
)


def run_isolated(
    parser: str, content: bytes, *options: int, seconds: int, memory: int = limits.MAX_PARSER_BYTES
) -> Any:
    """Return `parser(content, *options)`. Named "module:function", only the child imports it."""
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, parser, *map(str, (seconds, memory, *options))],
            input=content,
            capture_output=True,
            timeout=seconds,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(
            f"Reading the file took more than {seconds} seconds. "
            "Save a fresh or smaller copy and upload that."
        ) from None
    if child.returncode:
        last_words = child.stderr[-2000:].decode(errors="replace")
        logger.warning("%s ended with status %s: %s", parser, child.returncode, last_words)
        raise Unreadable(_TOO_HEAVY)
    result = pickle.loads(child.stdout)
    if isinstance(result, Unreadable):
        logger.debug("%s refused a file: %s", parser, child.stderr[-2000:])
        raise result
    return result


def _limit_resources(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    ceilings = {
        resource.RLIMIT_AS: memory,
        # Ends a spinning child even when its parent was killed first.
        resource.RLIMIT_CPU: seconds + 1,
        resource.RLIMIT_CORE: 0,
    }
    for kind, ceiling in ceilings.items():
        # macOS may refuse a memory limit; the parent's time limit still holds.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (ceiling, ceiling))


def _answer(parser: str, *options: int) -> None:
    reply = sys.stdout.buffer
    sys.stdout = sys.stderr  # a library's stray print must not corrupt the reply
    parse = pkgutil.resolve_name(parser)
    try:
        result = parse(sys.stdin.buffer.read(), *options)
    except Unreadable as refusal:
        result = refusal
    except MemoryError:
        result = Unreadable(_TOO_HEAVY)
    except Exception:  # parsers meet damage with every kind of exception
        traceback.print_exc()
        result = Unreadable(
            "The file is damaged, incomplete or too complex to read. "
            "Download or save it again and upload the new copy."
        )
    pickle.dump(result, reply)
    reply.flush()


if __name__ == "__main__":
    _limit_resources(*map(int, sys.argv[2:4]))
    _answer(sys.argv[1], *map(int, sys.argv[4:]))
