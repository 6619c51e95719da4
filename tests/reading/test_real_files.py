import json
import re
import runpy

import pytest

from teachers_aid.reading import AttachmentPipeline
from tests.reading.samples import SHARED, needs_shared, outline, read, refusal, texts

pytestmark = needs_shared
CORPUS = SHARED / "corpus"
ENTRIES = json.loads((CORPUS / "manifest.json").read_bytes()) if SHARED.is_dir() else []
CASES = json.loads((SHARED / "cases/cases.json").read_bytes()) if SHARED.is_dir() else []
CASES = [case for case in CASES if case["how"] == "read"]


@pytest.fixture(scope="module")
def check():
    return runpy.run_path(str(CORPUS / "score.py"))["check"]


def read_text(path):
    return AttachmentPipeline().read(path).text


def words(document):
    found = (text for text in texts(document) if text != document.title)
    return re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)|<br>", " ", " ".join(found)))


@pytest.mark.usefixtures("without_ocr")
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_each_file_of_the_corpus_is_fully_right(entry, check):
    assert check(entry, read_text, CORPUS / "files" / entry["file"]) == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_small_case_is_read_right(case):
    text = read_text(SHARED / "cases" / case["file"])

    assert [words for words in case["must_contain"] if words not in text] == []
    assert [words for words in case["must_not_contain"] if words in text] == []


def test_a_paper_keeps_its_ligatures_and_a_table_its_header():
    paper, columns = (
        read_text(CORPUS / "files" / f"pdf-{x}.pdf") for x in ("opens-freely", "two-columns")
    )

    assert "practical difficulties" in paper
    assert "on-going efforts" in paper
    assert "| Capital | Official Language |\n| --- |" in columns


@pytest.mark.parametrize("name", ["security-incidents-v1", "nist-800-63-2017"])
def test_a_markdown_file_reads_like_its_word_twin(name):
    markdown, word = (
        AttachmentPipeline().read(SHARED / "material" / f"{name}.{kind}") for kind in ("md", "docx")
    )

    assert outline(markdown) == outline(word)
    assert words(markdown) == words(word)


def test_an_old_word_file_tells_bullets_from_numbers_and_has_each_margin_once():
    document = read("a.doc", (CORPUS / "files" / "legacy-word.doc").read_bytes())

    assert [item.split()[0] for item in texts(document, "list_item")] == [*"---", "1)", "2)", "3)"]
    assert len(texts(document, "margin")) == 2


def test_arabic_ligatures_keep_their_letters_in_order():
    text = read_text(CORPUS / "files" / "pdf-arabic.pdf")

    assert "\N{ARABIC LETTER LAM}\N{ARABIC LETTER ALEF WITH HAMZA BELOW}" in text
    assert "\N{ARABIC LETTER ALEF}\N{ARABIC LETTER ALEF WITH HAMZA BELOW}" not in text


@pytest.mark.parametrize("name", ["legacy-word.doc", "legacy-sheet.xls", "pdf-two-columns.pdf"])
def test_half_of_a_real_file_is_refused(name):
    data = (CORPUS / "files" / name).read_bytes()

    assert "cut off" in refusal(name, data[: len(data) // 2])
