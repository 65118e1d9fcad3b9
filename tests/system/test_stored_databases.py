import json

import pytest

from tests.support.install import ROOT

STORED = sorted((ROOT / "tests" / "stored_databases").glob("*.zip"))
ADVICE = """
A database stored by a release must open under every later one, so fix the migration.
Only if this version has not been released yet, store it again: python -m tests.stored_databases
"""


def test_a_database_is_stored():
    assert STORED, ADVICE


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
@pytest.mark.parametrize("file", STORED, ids=lambda file: file.stem)
def test_a_stored_database_opens_whole(file, engine, bare_install, request):
    install = bare_install
    if engine == "postgresql":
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
