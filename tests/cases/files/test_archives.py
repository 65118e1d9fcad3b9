import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.files import limits
from cases.files.archives import Entry, unpack
from tests.support.documents import make_docx, make_xlsx, make_zip

TWO_FILES = make_zip({"a.txt": "first", "b.txt": "second"}, zipfile.ZIP_STORED)


def errors(content):
    return {entry.name: entry.error for entry in unpack("z.zip", content)}


@pytest.mark.parametrize("name", ["case.txt", "terms.docx", "register.xlsx", "renamed.zip"])
def test_a_file_that_is_no_archive_gives_itself(name):
    content = {"case.txt": b"text", "register.xlsx": make_xlsx([["a"]])}.get(name, make_docx("a"))
    assert list(unpack(name, content)) == [Entry(name, content)]


def test_nested_zips_give_their_files_without_the_litter():
    litter = dict.fromkeys(
        ["q3/", "__MACOSX/._a.txt", "q3/.DS_Store", "Thumbs.db", "~$a.docx"], "x"
    )
    content = make_zip({"q3\\a.txt": "a", "more.ZIP": make_zip({"b.txt": "b"})} | litter)
    assert list(unpack("z.zip", content)) == [
        Entry("z.zip/q3/a.txt", b"a"),
        Entry("z.zip/more.ZIP/b.txt", b"b"),
    ]


def with_password_flag(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TWO_FILES.replace(b"first", b"worst"), "damaged"),
        (with_password_flag(TWO_FILES), "password"),
        (make_zip({"a.txt": "", "b.txt": "second"}), "empty"),
    ],
    ids=["damaged", "password", "empty"],
)
def test_a_bad_entry_is_named_and_the_rest_go_on(content, cause):
    bad, good = unpack("z.zip", content)
    assert cause in bad.error
    assert good == Entry("z.zip/b.txt", b"second")


@pytest.mark.parametrize(
    ("content", "cause"), [(TWO_FILES[:50], "damaged"), (make_zip({}), "holds no files")]
)
def test_a_bad_zip_is_one_refusal(content, cause):
    assert cause in errors(content)["z.zip"]


def test_an_oversized_entry_is_refused_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    found = errors(make_zip({"big.txt": "x" * 1001, "fits.txt": "x" * 1000}))
    assert "larger than" in found["z.zip/big.txt"]
    assert found["z.zip/fits.txt"] == ""


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_ZIP_ENTRIES", 5, "more than 5 files"),
        ("MAX_UNPACKED_BYTES", 2 * len(TWO_FILES) + 15, "unpacks to more"),
    ],
)
def test_limits_count_across_nested_zips(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    found = errors(make_zip({"1.zip": TWO_FILES, "2.zip": TWO_FILES}))
    assert found["z.zip/1.zip/a.txt"] == ""
    assert cause in found["z.zip"]


def test_nesting_stops_at_its_limit():
    content = TWO_FILES
    for _ in range(limits.MAX_ZIP_DEPTH):
        content = make_zip({"z.zip": content})
    (error,) = errors(content).values()
    assert "nested" in error


def test_a_name_from_macos_keeps_its_accents():
    content = make_zip({"Zo__.txt": "a"}).replace(b"Zo__", "Zoë".encode())
    assert list(errors(content)) == ["z.zip/Zoë.txt"]


def test_names_are_fit_to_store():
    (entry,) = unpack("a\0b\udcff" + "c" * 300 + ".txt", b"text")
    assert entry.name.startswith("a_b_c")
    assert entry.name.endswith(".txt")
    assert len(entry.name) == 255


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(st.integers(0, len(TWO_FILES) - 1), st.integers(0, 255), max_size=4))
def test_no_damage_raises_or_changes_a_file_unnoticed(damage):
    content = bytes(damage.get(index, byte) for index, byte in enumerate(TWO_FILES))
    for entry in unpack("z.zip", content):
        assert entry.error or entry.content in (b"first", b"second")
