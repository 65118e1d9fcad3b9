import pytest
from django.utils import timezone

from cases.imports import actions


@pytest.fixture(autouse=True)
def _register(db, clock):
    """Every test here has a database, at noon on `TODAY`."""


@pytest.fixture
def undo(supervisor):
    def take_back(file):
        actions.undo(file=file, actor=supervisor, reason="The wrong file.")
        actions.work_on(file, timezone.localdate())
        assert (file.stage, file.error) == ("undone", "")

    return take_back
