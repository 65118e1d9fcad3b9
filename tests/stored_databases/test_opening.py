import json
import os
from pathlib import Path

import pytest

STORED = sorted(Path(__file__).parent.glob("*.zip"))
ADVICE = """
A database stored by a release must open under every later one, so fix the migration.
Only if this version has not been released yet, store it again: python -m tests.stored_databases
"""


def test_a_database_is_stored():
    assert STORED, ADVICE


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.stem)
def test_a_stored_database_opens_whole(file, bare_install, request):
    install = bare_install
    if os.environ.get("TEST_DATABASE_URL"):
        install.env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    script = (
        "import json; from tests.stored_databases.opening import losses; "
        f"print(json.dumps(list(losses({str(file)!r}))))"
    )
    try:
        install.run("restore", file)
        assert json.loads(install.run("shell", "--no-imports", "-c", script)) == []
    except AssertionError as failure:
        failure.add_note(ADVICE)
        raise
