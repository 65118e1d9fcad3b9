"""Tesseract is slow, so a test finds it missing unless it asks for it, or for a stand-in."""

import pytest

from cases.files.documents.scans import ocr, tesseract

INSTALLED_AS = tesseract.PROGRAM


@pytest.fixture(autouse=True)
def _no_engine(monkeypatch):
    monkeypatch.setattr(tesseract, "PROGRAM", "tesseract-is-not-installed")


@pytest.fixture
def real_engine(_no_engine, monkeypatch):
    monkeypatch.setattr(tesseract, "PROGRAM", INSTALLED_AS)
    if tesseract.languages() != list(tesseract.LANGUAGES):
        pytest.skip("Tesseract is not installed with all its languages")


@pytest.fixture
def install_engine(monkeypatch):
    """Call it with the text, or the fault, of each page. It returns the pages asked for."""

    def install(*pages):
        asked = []

        def read(parser, content, number, **limits):
            asked.append(number)
            if isinstance(text := pages[number - 1], BaseException):
                raise text
            return ocr.ReadPage(text, f"picture {number}".encode())

        monkeypatch.setattr(tesseract, "languages", lambda: ["en"])
        monkeypatch.setattr(ocr, "run_isolated", read)
        return asked

    return install
