import re
from pathlib import Path

import pytest
from lxml import html

from teachers_aid.reading import AttachmentPipeline
from tests.reading.ooxml_files import render

MATERIAL = Path(__file__).resolve().parents[3] / "shared" / "material"
pytestmark = pytest.mark.skipif(not MATERIAL.is_dir(), reason="the real files are not here")


def twins(name):
    return [AttachmentPipeline().read(MATERIAL / f"{name}.{kind}") for kind in ("docx", "md")]


def words(document):
    page = html.fromstring(render(document.text).replace("<br>", " "))
    return re.findall(r"\w+", page.text_content().strip().removeprefix(document.title))


@pytest.mark.parametrize("name", ["security-incidents-v1", "nist-800-63-2017"])
def test_a_word_file_has_the_title_headings_and_words_of_its_markdown_twin(name):
    word, markdown = twins(name)
    assert word.title == markdown.title
    assert [s.location for s in word.sections] == [s.location for s in markdown.sections]
    assert words(word) == words(markdown)
