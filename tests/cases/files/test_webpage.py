import pytest

from cases.files.documents import webpage

SHEET = """<style><!-- .old {text-decoration: red line-through} p > .off {display: none}
    @media screen {.away {visibility: hidden}} @media print {.web {display: none}}
    @media (max-width: 600px) {.web {display: none}} --></style>
    <style media="print">.web {display: none}</style>"""


def read(body):
    return webpage.read(f"{SHEET}<p>in {body} days".encode()).text.strip()


@pytest.mark.parametrize(
    "gone",
    [
        *(f"<{tag}><b>14</b></{tag}>" for tag in ("del", "s", "strike", "template")),
        *(f"<span class={name}>1<b>4</b></span>" for name in ("old", "off", "away")),
        "<span hidden>14</span>",
        *(
            f'<span style="{style}">1<b>4</b></span>'
            for style in (
                "TEXT-DECORATION-LINE: Line-Through",
                "display: none !important; display: inline",
                "opacity: 0",
                "font-size: 0px",
                "font: 0/0 a",
                "color: transparent",
                "max-height: 0; overflow: hidden",
            )
        ),
    ],
)
def test_what_is_struck_out_or_hidden_is_left_out(gone):
    assert read(f"{gone}30") == "in 30 days"


@pytest.mark.parametrize(
    "kept",
    [
        "<ins>30</ins>",
        "<span class=web>30</span>",
        '<span class=off style="display: inline">30</span>',
        '<span class=away><b style="visibility: visible">30</b></span>',
        '<span style="font-size: 0"><b style="font-size: 14px">30</b></span>',
        '<span style="opacity: 0.5; font-size: 0.8em; height: 0">30</span>',
    ],
)
def test_what_a_browser_shows_is_read(kept):
    assert read(kept) == "in 30 days"


def test_a_style_sheet_does_not_run_lines_together():
    page = b"<style>div {display: flex}</style><div>14</div><div>30</div>"
    assert webpage.read(page).text.split() == ["14", "30"]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset = 'koi8-r'>", "koi8-r"),
        ('<meta http-equiv=Content-Type content="text/html; charset=cp866">', "cp866"),
        (f"<!-- <meta charset=cp1253> {'.' * 5000} --><meta charset=koi8-r>", "koi8-r"),
        ('<?xml version="1.0" encoding="iso-8859-5"?>', "iso-8859-5"),
        ("<meta charset=utf-16>", "utf-8"),
        ("<meta charset=koi8-r>", "utf-8-sig"),
        ("<meta charset=koi8-r>", "utf-16"),
    ],
    ids=lambda value: value[:30],
)
def test_a_page_is_read_in_its_real_charset(head, encoding):
    assert webpage.read(f"{head}<p>Возврат".encode(encoding)).text.strip() == "Возврат"
