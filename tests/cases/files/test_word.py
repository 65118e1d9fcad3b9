import pytest

from cases.files.documents import read_document, word
from tests.support.documents import make_docx

STYLES = """
<w:style w:styleId="Struck"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Old"><w:basedOn w:val="Struck"/></w:style>
<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>"""
LEVELS = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("upperRoman", "%4")]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{notation}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (notation, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="3">'
    '<w:startOverride w:val="9"/></w:lvlOverride></w:num>'
)


def run(text, form=""):
    return f'<w:r><w:rPr>{form}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(runs, form=""):
    return f"<w:p><w:pPr>{form}</w:pPr>{runs}</w:p>"


def field(mark, within=""):
    return f'<w:r><w:fldChar w:fldCharType="{mark}">{within}</w:fldChar></w:r>'


def read(body, **parts):
    return word.read(make_docx(body_xml=body, styles=STYLES, numbering=NUMBERING, **parts)).text


@pytest.mark.parametrize(
    "gone",
    [
        *(run("14", f"<w:{name}/>") for name in ("strike", "dstrike", "vanish")),
        *(run("14", f'<w:rStyle w:val="{name}"/>') for name in ("Struck", "Old", "Hidden")),
        f"<w:ins><w:del>{run('14')}</w:del></w:ins>",
        "<w:del><w:r><w:tab/><w:noBreakHyphen/></w:r></w:del>",
        f"<w:moveFrom>{run('14')}</w:moveFrom>",
        field("begin") + field("begin") + field("separate") + run("14") + field("end") * 2,
        '<w:r><w:instrText>REF a</w:instrText><w:commentReference w:id="1"/></w:r>',
    ],
)
def test_what_does_not_stand_is_left_out(gone):
    body = paragraph(run("in ") + gone + run("30 days"))
    assert read(body, comments=paragraph(run("Or 7?"))) == "in 30 days"


@pytest.mark.parametrize(
    "kept",
    [
        run("30", '<w:rStyle w:val="Struck"/><w:strike w:val="0"/>'),
        run("30", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"),
        f"<w:moveTo>{run('30')}</w:moveTo>",
        f"<w:sdt><w:sdtContent><w:hyperlink>{run('30')}</w:hyperlink></w:sdtContent></w:sdt>",
        field("begin") + field("separate") + run("30") + field("end"),
        field(
            "begin",
            '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="14"/>'
            '<w:listEntry w:val="30"/></w:ddList></w:ffData>',
        )
        + field("end"),
    ],
)
def test_what_stands_is_read(kept):
    assert read(paragraph(run("in ") + kept + run(" days"))) == "in 30 days"


def test_a_paragraph_style_strikes_all_but_what_is_set_back():
    runs = run("a") + run("b", '<w:strike w:val="false"/>') + run("c", '<w:rStyle w:val="Struck"/>')
    assert read(paragraph(runs, '<w:pStyle w:val="Old"/>')) == "bc"


def test_a_deleted_paragraph_mark_joins_its_paragraphs():
    body = paragraph(run("It was not "), "<w:rPr><w:del/></w:rPr>") + paragraph(run("paid."))
    assert read(body) == "It was not paid."


def test_a_deleted_row_is_left_out_and_a_struck_cell_keeps_its_place():
    cells = "".join(
        f"<w:tc>{paragraph(each)}</w:tc>" for each in (run("a"), run("b", "<w:strike/>"), run("c"))
    )
    rows = f"<w:tr><w:trPr><w:del/></w:trPr>{cells}</w:tr><w:tr>{cells}</w:tr>"
    assert read(f"<w:tbl>{rows}</w:tbl>") == "a\t\tc"


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    assert read(paragraph(run("We ") + anchor + run("paid."))) == "We paid.\nBoxed."


def test_a_footnote_goes_with_its_mark():
    marks = [f'<w:r><w:footnoteReference w:id="{number}"/></w:r>' for number in (1, 2)]
    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(run(n))}</w:footnote>' for n in (1, 2))
    body = paragraph(f"{run('Body')}<w:del>{marks[0]}</w:del>{marks[1]}")
    assert read(body, footnotes=notes, header=paragraph(run("Head"))) == "Head\nBody\n2"


def test_clauses_are_numbered_as_word_numbers_them():
    def clause(depth, list_id=1):
        form = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return paragraph(run("x"), form)

    styled = '<w:pStyle w:val="Clause"/>'
    deleted = paragraph("", f"{styled}<w:rPr><w:del/></w:rPr>")
    body = [clause(0), clause(1), clause(2), clause(2), clause(1), deleted]
    body += [paragraph(run("x"), styled), clause(1), clause(3, 2), clause(3, 2), clause(0, 0)]
    numbers = [line.removesuffix("x").strip() for line in read("".join(body)).splitlines()]
    assert numbers == ["1.", "1.1", "(a)", "(b)", "1.2", "2.", "2.1", "IX", "X", ""]


def test_an_inserted_file_is_named_as_unread():
    (warning,) = word.read(make_docx("Terms", aFChunk="")).warnings
    assert "another file inserted" in warning


def test_a_document_of_very_many_paragraphs_is_read():
    text = "\n".join(f"Line {number}" for number in range(66_000))
    assert read_document("long.docx", make_docx(text)).text == text
