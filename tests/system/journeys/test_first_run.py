"""From an empty install to routed queues, led by the home page, with the demo's files to try."""

import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from refunddesk.demo.register import write_files_to_try
from tests.support.browser import create_administrator


def follow_checklist(page, action):
    page.get_by_role("link", name="Today", exact=True).click()
    page.get_by_role("region", name="First steps").get_by_role("link", name=action).click()


def preview(page, file):
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Preview").click()


def apply(page, rows):
    page.get_by_role("button", name=f"Import {rows} rows").click()
    expect(page.get_by_role("status")).to_contain_text(f"Imported {rows} rows")


def expect_queue(page, name, rows):
    link = page.get_by_role("navigation", name="Main").get_by_role("link", name=name)
    expect(link).to_have_text(re.compile(rf"{name}\s*{rows}\s*$"))


@pytest.mark.parametrize("install", ["one_process", "services"], indirect=True)
def test_the_checklist_leads_from_an_empty_install_to_routed_queues(install, page, tmp_path):
    write_files_to_try(files := tmp_path / "files", timezone.localdate())
    create_administrator(page, install.serve())
    expect(page.get_by_text("0 of 3 done")).to_be_visible()

    follow_checklist(page, "Add an agreement")
    page.get_by_label("Intermediary").fill("Oriel Breaks")
    page.get_by_label("Reference or short name").fill("DA-OB")
    page.get_by_label("Document").set_input_files(files / "oriel-breaks-agreement.txt")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Proposed: 14 days")).to_be_visible()
    follow_checklist(page, "Confirm its terms")
    page.get_by_role("button", name="Show what would change").click()
    page.get_by_role("button", name="Confirm these terms").click()
    expect(page.get_by_text("Confirmed DA-OB")).to_be_visible()

    follow_checklist(page, "Import your refund register")
    preview(page, files / "pms-refunds.csv")
    expect(page.get_by_text("Left out: 4 rows where Type is “Deposit”")).to_be_visible()
    expect(page.get_by_role("row", name="“see folio”")).to_contain_text("Amount")
    apply(page, 20)
    expect_queue(page, "Review list", 20)

    follow_checklist(page, "Import your remittances")
    preview(page, files / "settlement-run.csv")
    apply(page, 21)
    expect_queue(page, "Agency recovery", 16)

    page.get_by_role("link", name="Import a statement").click()
    preview(page, files / "oriel-breaks-statement.xlsx")
    expect(page.get_by_label("Intermediary", exact=True)).to_have_value("Oriel Breaks")
    apply(page, 14)
    expect_queue(page, "Agency recovery", 8)
    expect_queue(page, "Refund clerk", 13)

    page.get_by_role("link", name="1 line waits for a person").click()
    page.get_by_role("link", name="OB/216057").click()
    page.get_by_role("button", name="Match to RA-72019").click()
    expect(page.get_by_text("Nothing waiting")).to_be_visible()
    page.get_by_label("Find a case").fill("RA-72019")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("RC-CLR")
    expect(page.get_by_role("region", name="Imported lines")).to_contain_text("747200000013")

    page.get_by_role("link", name="Today", exact=True).click()
    expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()
    expect(page.get_by_role("region", name="First steps")).to_have_count(0)
