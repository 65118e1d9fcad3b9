from collections import Counter
from threading import Event

import pytest

from tests.support.model_server import held
from tests.support.servers import eventually
from tests.system.faults.desk import AT_ONCE, cases_asked


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_loses_no_file_and_no_reply(services, postgres, model, mode):
    """It goes with one file being read and one being filed. Replies arrive while it is away."""
    desk, release = services, Event()
    model.script += [held(release)] * AT_ONCE
    desk.start()
    desk.upload(range(1, 5))
    desk.assert_routed(range(1, 5))
    eventually(lambda: len(model.requests) == AT_ONCE, "every thread to be in a call")
    traps = [desk.trap("reading", 5, "stall"), desk.trap("filing", 6, "stall")]
    desk.upload([5, 6])
    eventually(lambda: all(trap.caught() for trap in traps), "both workers to be in mid-file")
    desk.upload(range(7, 11))

    postgres.stop(mode)
    try:
        release.set()
        for trap in traps:
            trap.release()
        desk.process("worker").says("met a database fault")
        desk.process("model").says("Waiting for the database")
        assert desk.health() == (503, {"database": "down"})
    finally:
        postgres.start()

    desk.upload([11, 12])
    desk.assert_rechecked(range(1, 13))
    assert cases_asked(model.requests) == Counter(range(1, 13))
    assert desk.health()[0] == 200


def test_idle_processes_outlive_a_restart(services, postgres):
    desk = services
    desk.start()
    desk.upload([1])
    desk.assert_routed([1])

    postgres.stop()
    try:
        desk.process("worker").says("OperationalError")
    finally:
        postgres.start()

    desk.upload([2, 3])
    desk.assert_routed([1, 2, 3])


def test_a_worker_frozen_in_mid_transaction_does_not_hold_up_the_others(services):
    """This is also how a worker whose machine has lost power looks to PostgreSQL."""
    desk = services
    desk.configure(FAULTS_SHORTEN="lock")
    trap = desk.trap("filing", 1, "stall")
    desk.start()
    desk.upload([1])
    eventually(trap.caught, "the worker to freeze")
    desk.upload([2, 3])
    desk.wait_for(2, "cases_case")

    trap.release()
    desk.assert_routed([1, 2, 3])
