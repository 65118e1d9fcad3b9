import pytest
from django.utils import timezone

from cases.imports import services


@pytest.fixture(autouse=True)
def _register(db, clock):
    """Every test here has a database, at noon on `TODAY`."""


@pytest.fixture
def undo(supervisor):
    def take_back(file):
        services.undo(file=file, actor=supervisor, reason="The wrong file.")
        services.work_on(file, timezone.localdate())
        assert (file.stage, file.error) == ("undone", "")

    return take_back
