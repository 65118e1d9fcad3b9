import signal
from collections import Counter

import pytest
from redis import Redis

from tests.support.servers import eventually
from tests.system.faults.desk import cases_asked

BEFORE, DURING, ALL = range(1, 9), range(9, 13), range(1, 13)


@pytest.fixture
def broker(redis):
    with Redis.from_url(redis.url) as client:
        yield client


def test_uploads_succeed_while_redis_is_down_and_workers_outlive_its_restart(
    services, redis, model
):
    desk = services
    trap = desk.trap("filing", 3, "stall")
    desk.start()
    desk.upload(BEFORE)
    eventually(trap.caught, "a worker to be in mid-batch")
    redis.stop()
    trap.release()
    assert "case-9.txt" in desk.read(desk.upload(DURING))
    assert "Reading uploaded files" in desk.read("/status/")
    desk.process("beat").says("Error")

    redis.start()
    desk.assert_rechecked(ALL)
    assert cases_asked(model.requests) == Counter(ALL)


def test_uploads_succeed_while_redis_is_frozen_or_full(services, redis, broker):
    desk = services
    desk.start()
    desk.upload([1])
    desk.assert_routed([1])

    redis.process.send_signal(signal.SIGSTOP)
    desk.upload(range(2, 5))
    redis.process.send_signal(signal.SIGCONT)
    desk.assert_routed(range(1, 5))

    broker.config_set("maxmemory", 1)
    desk.upload(range(5, 8))
    desk.process("beat").says("maxmemory")
    broker.config_set("maxmemory", 0)
    desk.assert_routed(range(1, 8))


def test_a_flush_in_mid_batch_loses_nothing(services, broker, model):
    desk = services
    desk.start("web", "worker", "beat")
    desk.upload(BEFORE)
    desk.assert_routed(BEFORE)
    trap = desk.trap("filing", 9, "stall")
    desk.upload(DURING)
    eventually(trap.caught, "a worker to be in mid-batch")
    assert broker.llen("model") >= len(BEFORE)
    broker.flushall()
    trap.release()

    desk.start("model")
    desk.assert_rechecked(ALL)
    assert cases_asked(model.requests) == Counter(ALL)


def test_the_real_schedule_makes_up_for_a_flush(services, broker):
    """With no rigging, so this one waits for the sweep as a user would."""
    desk = services
    desk.start("web")
    desk.upload(BEFORE)
    assert broker.llen("main") == len(BEFORE)
    broker.flushall()

    desk.configure(DJANGO_SETTINGS_MODULE="refunddesk.settings")
    desk.start()
    desk.assert_routed(BEFORE)


def test_healthz_fails_while_redis_is_down(services, redis):
    desk = services
    desk.configure(FAULTS_SHORTEN="silence")
    desk.start()
    well = (200, {"database": "ok", "workers": {"main": "ok"}})
    eventually(lambda: desk.health() == well, "the worker's first sign of life")
    redis.stop()
    silent = (503, {"database": "ok", "workers": {"main": "silent"}})
    eventually(lambda: desk.health() == silent, "the silence to be noticed")
    eventually(lambda: "The main worker is silent" in desk.read("/status/"), "the warning")
    redis.start()
    eventually(lambda: desk.health() == well, "the worker to be heard again")
