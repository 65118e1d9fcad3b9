import json
import shutil
import subprocess
import sys

from django.utils import timezone

from tests.support.house_format import case_text
from tests.support.install import ROOT, fetch
from tests.support.servers import PATIENCE_SECONDS

PACKAGES = {"cases", "ladder", "recovery", "refunddesk"}
ASSETS = {"fixtures": "cases", "static": "refunddesk", "templates": "refunddesk"}


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_works_away_from_the_checkout(bare_install):
    install, site = bare_install, bare_install.folder / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, ROOT],
        check=True,
    )
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        *PACKAGES,
        "bin",
    }
    for assets, package in ASSETS.items():
        assert files_in(site / package / assets) == files_in(ROOT / assets)

    install.env["PYTHONPATH"] = str(site)
    command = site / "bin" / "refunddesk"

    def run(*arguments):
        options = {"env": install.env, "cwd": install.folder, "timeout": PATIENCE_SECONDS}
        return subprocess.check_output([command, *arguments], text=True, **options)

    file = install.folder / "case.txt"
    file.write_text(case_text(today=timezone.localdate()), encoding="utf-8")
    assert "RC-0001" in json.loads(run("reconcile", file, "--format", "jsonl")).values()
    assert "Routed" in run("ingest", file)
    assert "RC-0001" in run("rd1", "--format", "csv")

    shutil.copy(ROOT / "fixtures/demo/month/Booking.com payouts.csv", install.folder / "report.csv")
    added = json.loads(run("add", "report.csv", "--format", "jsonl"))
    assert (added["kind"], added["outcome"]) == ("remittances", "Imported: 10 unexplained.")

    for serving in ("serve", "demo"):
        server = install.start(command, serving, "--port", "0")
        address = server.says(r"is at (http://\S+)/")[1]
        assert "<h1>Sign in</h1>" in fetch(address)
        assert "--accent" in fetch(f"{address}/static/refunddesk/base.css")
        server.kill()
        install.env["REFUNDDESK_HOME"] = str(install.folder / "demo-home")
    server.says("^36 cases from a hotel group's month of files, and 32 sample case files")
