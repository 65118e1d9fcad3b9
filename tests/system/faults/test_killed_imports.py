from django.utils import timezone

from cases.register.bookings.gathering import BATCH_SIZE
from tests.support.install import ROOT
from tests.support.servers import PATIENCE_SECONDS
from tests.support.spreadsheets import refund, sheet
from tests.system.faults.rigging import Trap

ROWS = BATCH_SIZE + 50


def write_register(path, amount):
    today = timezone.localdate()
    changes = {"Authorised_on": today, "Remitted_on": today}
    changes |= {"Authorised": amount, "Amount_remitted": amount}
    path.write_bytes(sheet(*(refund(number, **changes) for number in range(ROWS))))
    return path


def test_an_import_that_resumes_does_not_undo_a_newer_file(desk):
    install = desk.install
    trap = Trap(install.folder, f"importing wrong.csv {ROWS}").arm("crash")
    wrong = write_register(install.folder / "wrong.csv", "50.00")
    install.start(ROOT / "manage.py", "add", wrong).popen.wait(PATIENCE_SECONDS)
    trap.release()
    assert desk.count("cases_case") == BATCH_SIZE

    install.run("add", write_register(install.folder / "corrected.csv", "500.00"))
    assert desk.expire_claims() == 1
    desk.start()
    desk.wait_for(2, "imports_import WHERE stage = 'applied'")
    assert desk.count("imports_line") == 2 * ROWS
    assert desk.query("SELECT authorised, COUNT(*) FROM cases_case GROUP BY 1") == [(50000, ROWS)]
