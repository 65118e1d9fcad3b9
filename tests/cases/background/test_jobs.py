from datetime import timedelta

import pytest
from celery import current_app
from kombu.exceptions import OperationalError

from cases.background import jobs
from cases.models import Mail


@pytest.fixture
def job(db, clock):
    return Mail.objects.create(subject="Any job will do")


@pytest.fixture
def swept(monkeypatch, django_capture_on_commit_callbacks):
    def sweep():
        sent = []
        monkeypatch.setattr(
            current_app, "send_task", lambda _, kwargs: sent.append(kwargs["job_id"])
        )
        with django_capture_on_commit_callbacks(execute=True):
            jobs.sweep()
        return sent

    return sweep


def test_a_message_delivered_twice_does_the_work_once(job):
    done = []

    def work(claimed):
        jobs.run(Mail, job.pk, done.append)  # the repeat arrives in mid-work
        done.append(claimed)
        jobs.finish(claimed)

    jobs.run(Mail, job.pk, work)
    jobs.run(Mail, job.pk, work)
    assert done == [job]


def test_the_sweep_makes_up_for_a_lost_message_without_flooding(job, swept, clock):
    assert swept() == []
    clock.shift(jobs.NUDGE_AGAIN_AFTER)
    assert swept() == [job.pk]
    assert swept() == []


def test_a_dead_workers_claim_expires_and_its_late_result_is_ignored(job, swept, clock):
    claims = []
    jobs.run(Mail, job.pk, claims.append)
    assert swept() == []
    clock.shift(Mail.lease())
    assert swept() == [job.pk]
    jobs.run(Mail, job.pk, jobs.finish)
    jobs.finish(claims[0], error="Too late")
    assert Mail.objects.get().error == ""


def test_a_job_that_keeps_killing_its_worker_ends_in_a_visible_error(job, clock):
    for _ in range(Mail.max_attempts + 1):
        jobs.run(Mail, job.pk, lambda claimed: None)
        clock.shift(timedelta(hours=1))
    assert "The worker stopped" in Mail.objects.get(due_at=None).error


def test_last_attempts_after_a_crash_take_turns(job, clock):
    neighbour, claims = Mail.objects.create(), []
    Mail.objects.update(attempts=Mail.max_attempts - 1, is_claimed=True)
    jobs.run(Mail, job.pk, claims.append)
    jobs.run(Mail, neighbour.pk, claims.append)
    assert claims == [job]
    clock.shift(Mail.lease())
    jobs.run(Mail, neighbour.pk, claims.append)
    assert claims == [job, neighbour]


def test_a_defect_is_shown_without_its_details(job):
    def work(claimed):
        raise KeyError("sk-secret")

    jobs.run(Mail, job.pk, work)
    assert Mail.objects.get().error == "An internal fault stopped this (KeyError). See the log."


def test_a_dead_broker_is_tried_once_and_fails_nothing(
    db, monkeypatch, django_capture_on_commit_callbacks
):
    tries = []

    def refuse(*args, **kwargs):
        tries.append(kwargs)
        raise OperationalError

    monkeypatch.setattr(current_app, "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        jobs.nudge(Mail, [1, 2, 3])
    assert len(tries) == 1
