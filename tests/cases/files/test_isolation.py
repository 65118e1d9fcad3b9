import sys
from concurrent.futures import ThreadPoolExecutor

import billiard
import pytest

from cases.files.errors import Unreadable
from cases.files.isolation import run_isolated

PARSERS = """
import os, time
from cases.files import limits

def shout(content):
    print("a library's chatter")
    return content.upper()

def crash(content):
    os.abort()

def hang(content):
    time.sleep(60)

def hoard(content):
    return len(bytearray(limits.MAX_PARSER_BYTES))
"""


@pytest.fixture(autouse=True)
def parsers(tmp_path, monkeypatch):
    (tmp_path / "parsers.py").write_text(PARSERS)
    monkeypatch.syspath_prepend(tmp_path)


def shout(content):
    return run_isolated("parsers:shout", content, seconds=30)


def test_a_crash_becomes_a_refusal():
    with pytest.raises(Unreadable, match="damaged"):
        run_isolated("parsers:crash", b"", seconds=30)


def test_a_hang_becomes_a_refusal():
    with pytest.raises(Unreadable, match="took more than"):
        run_isolated("parsers:hang", b"", seconds=1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_parser_cannot_pass_the_memory_limit():
    with pytest.raises(Unreadable, match="more memory"):
        run_isolated("parsers:hoard", b"", seconds=30)


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(shout, [b"a", b"b", b"c"])) == [b"A", b"B", b"C"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a forking worker")
def test_a_daemonic_celery_child_can_run_a_parser():
    answers = billiard.SimpleQueue()
    worker = billiard.Process(target=lambda: answers.put(shout(b"a")), daemon=True)
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert answers.get() == b"A"
