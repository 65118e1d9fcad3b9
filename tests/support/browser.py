"""Chromium, for the journeys."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import PATIENCE_SECONDS

PASSWORD = "harbour-lantern-42"


@pytest.fixture
def page():
    """A 1280 px window. A script error or a blocked resource fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    # Not shared between tests: while Playwright's event loop runs, Django refuses queries.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        yield page
        browser.close()
    assert not faults


def create_administrator(page, server):
    page.goto(server.says(r"http://\S+/setup/\S+")[0])
    page.get_by_label("First name").fill("Noor")
    page.get_by_label("Last name").fill("Haddad")
    page.get_by_label("Email address").fill("noor@hotel.example")
    page.get_by_label("Username").fill("noor")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create and sign in").click()
    expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()


def add_colleague(page, username, group):
    page.get_by_role("link", name="Add a colleague").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label(group).check()
    page.get_by_label("All properties").check()
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()


def go_to(page, name):
    """A link's name may end in a count."""
    navigation = page.get_by_role("navigation", name="Main")
    navigation.get_by_role("link", name=re.compile(rf"^{name}")).click()


def sign_in(page, address, username, password=PASSWORD):
    page.context.clear_cookies()
    page.goto(address)
    page.get_by_label("Username").fill(username)
    page.locator("[type=password]").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()


def fill_in_grid(page, intermediaries):
    """Type a setup file's intermediaries into the blank rows of the grid."""
    for row, each in enumerate(intermediaries):
        answers = each | each["terms"] | {"aliases": "; ".join(each.get("aliases", []))}
        for name, value in answers.items():
            for field in page.locator(f"[name=new{row}-{name}]").all():
                if field.evaluate("field => field.tagName") == "SELECT":
                    field.select_option(str(value))
                else:
                    field.fill(value)
    page.get_by_role("button", name="Save", exact=True).click()


def drop(page, files):
    """Choose the files in the inbox, and wait until all have been read."""
    page.get_by_label("Files", exact=True).set_input_files(files)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("heading", name="Added on")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
