import subprocess
import sys

import pytest

from tests.support.install import ROOT


@pytest.mark.parametrize(
    "command",
    [
        [ROOT / "manage.py", "serve", "--port", "0"],
        ["-m", "celery", "-A", "refunddesk", "worker"],
        ["-m", "celery", "-A", "refunddesk", "beat"],
        ["-c", "import refunddesk.wsgi"],
    ],
    ids=["web", "worker", "beat", "wsgi"],
)
def test_no_process_starts_with_a_bad_setting(bare_install, command):
    env = bare_install.env | {"MODEL_PRICE_INPUT": "-1"}
    done = subprocess.run(
        [sys.executable, *command],
        env=env,
        cwd=bare_install.folder,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode
    assert "MODEL_PRICE_INPUT must be a price of zero or more" in done.stderr


def test_an_https_site_passes_djangos_deployment_checks(bare_install):
    bare_install.env["SITE_URL"] = "https://desk.hotel.example"
    verdict = bare_install.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in verdict
